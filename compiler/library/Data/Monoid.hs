{-# LANGUAGE DeriveTraversable #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}

-- | Wrappers that choose a monoid for a type.
module Data.Monoid (module Data.Monoid, Monoid (..), (<>), Endo (..)) where

import Reduceron.Foldable (Endo (..))
import Reduceron.Monad ((<|>))
import Reduceron.Monoid (Semigroup (..), stimesIdempotentMonoid)

newtype Sum a = Sum {getSum :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Num a => Semigroup (Sum a) where
  a <> b = a + b
  stimes n a = fromIntegral n * a

instance Num a => Monoid (Sum a) where
  mempty = 0

newtype Product a = Product {getProduct :: a} deriving (Eq, Ord, Show, Read, Bounded, Num, Functor, Foldable, Traversable)

instance Num a => Semigroup (Product a) where
  a <> b = a * b
  stimes n a = a ^ n

instance Num a => Monoid (Product a) where
  mempty = 1

newtype All = All {getAll :: Bool} deriving (Eq, Ord, Show, Read, Bounded)

instance Semigroup All where
  All a <> All b = All (a && b)
  stimes = stimesIdempotentMonoid

instance Monoid All where
  mempty = All True

newtype Any = Any {getAny :: Bool} deriving (Eq, Ord, Show, Read, Bounded)

instance Semigroup Any where
  Any a <> Any b = Any (a || b)
  stimes = stimesIdempotentMonoid

instance Monoid Any where
  mempty = Any False

newtype First a = First {getFirst :: Maybe a} deriving (Eq, Ord, Show, Read, Functor, Applicative, Monad)

instance Semigroup (First a) where
  First a <> First b = First (a <|> b)
  stimes = stimesIdempotentMonoid

instance Monoid (First a) where
  mempty = First Nothing

newtype Last a = Last {getLast :: Maybe a} deriving (Eq, Ord, Show, Read, Functor, Applicative, Monad)

instance Semigroup (Last a) where
  Last a <> Last b = Last (b <|> a)
  stimes = stimesIdempotentMonoid

instance Monoid (Last a) where
  mempty = Last Nothing

newtype Dual a = Dual {getDual :: a} deriving (Eq, Ord, Show, Read, Bounded, Functor)

instance Semigroup a => Semigroup (Dual a) where
  Dual a <> Dual b = Dual (b <> a)
  stimes n (Dual a) = Dual (stimes n a)

instance Monoid a => Monoid (Dual a) where
  mempty = Dual mempty
