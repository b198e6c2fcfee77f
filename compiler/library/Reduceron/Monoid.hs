{-# LANGUAGE NoImplicitPrelude #-}

-- | Semigroups and monoids.
module Reduceron.Monoid where

import Reduceron.Base
import Reduceron.Foldable
import Reduceron.List
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim

infixr 6 <>

class Semigroup a where
  (<>) :: a -> a -> a
  stimes :: Integral n => n -> a -> a
  stimes n x = if n <= 0 then error "stimes: positive multiplier expected" else powerBy (<>) x n

class Semigroup a => Monoid a where
  mempty :: a
  mappend :: a -> a -> a
  mconcat :: [a] -> a
  mappend a b = a <> b
  mconcat xs = foldr mappend mempty xs

stimesMonoid, stimesIdempotentMonoid :: (Integral n, Monoid a) => n -> a -> a
stimesMonoid n x = stimesOr mempty n (powerBy (<>) x n)
stimesIdempotentMonoid n x = stimesOr mempty n x

-- | Its first argument for a count of 0, and its last for a greater one.
stimesOr :: Integral n => a -> n -> a -> a
stimesOr none n some
  | n < 0 = error "stimes: negative multiplier"
  | n == 0 = none
  | otherwise = some

instance Semigroup [a] where
  xs <> ys = xs ++ ys
  stimes n xs = stimesOr [] n (concat (replicate (fromIntegral n) xs))

instance Monoid [a] where
  mempty = []

instance Semigroup Ordering where
  LT <> _ = LT
  EQ <> next = next
  GT <> _ = GT
  stimes = stimesIdempotentMonoid

instance Monoid Ordering where
  mempty = EQ

instance Semigroup a => Semigroup (Maybe a) where
  Nothing <> b = b
  a <> Nothing = a
  Just a <> Just b = Just (a <> b)
  stimes _ Nothing = Nothing
  stimes n (Just a) = stimesOr Nothing n (Just (stimes n a))

instance Semigroup a => Monoid (Maybe a) where
  mempty = Nothing

instance Semigroup (Either a b) where
  Left _ <> b = b
  a <> _ = a

instance Semigroup b => Semigroup (a -> b) where
  f <> g = \x -> f x <> g x
  stimes n f = \x -> stimes n (f x)

instance Monoid b => Monoid (a -> b) where
  mempty = \_ -> mempty
