{-# LANGUAGE DeriveTraversable #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}

-- | Wrappers that choose a semigroup for a type.
module Data.Semigroup
  ( module Data.Semigroup, Semigroup (..), All (..), Any (..), Dual (..), Endo (..), Product (..), Sum (..),
    stimesIdempotentMonoid, stimesMonoid,
  )
where

import Data.List.NonEmpty (NonEmpty)
import Data.Monoid hiding (First (..), Last (..))
import Reduceron.Monoid (Semigroup (..), stimesIdempotentMonoid, stimesMonoid)

sconcat :: Semigroup a => NonEmpty a -> a
sconcat xs = foldr1 (<>) xs

mtimesDefault :: (Integral n, Monoid a) => n -> a -> a
mtimesDefault n x = if n == 0 then mempty else stimes n x

newtype Min a = Min {getMin :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Ord a => Semigroup (Min a) where
  Min a <> Min b = Min (min a b)

instance (Ord a, Bounded a) => Monoid (Min a) where
  mempty = maxBound

newtype Max a = Max {getMax :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Ord a => Semigroup (Max a) where
  Max a <> Max b = Max (max a b)

instance (Ord a, Bounded a) => Monoid (Max a) where
  mempty = minBound

newtype First a = First {getFirst :: a} deriving (Eq, Ord, Show, Read, Functor)

instance Semigroup (First a) where
  a <> _ = a

newtype Last a = Last {getLast :: a} deriving (Eq, Ord, Show, Read, Functor)

instance Semigroup (Last a) where
  _ <> b = b

-- | Compared by its first field alone.
data Arg a b = Arg a b deriving (Show, Read, Functor)

instance Eq a => Eq (Arg a b) where
  Arg a _ == Arg b _ = a == b

instance Ord a => Ord (Arg a b) where
  compare (Arg a _) (Arg b _) = compare a b
  max x y = if x >= y then x else y
