-- | A set is a map whose values say nothing. The type is here because Data.Map and Data.Set both need it.
module Reduceron.Set (Set (..)) where

import Data.Foldable (Foldable (..))
import Reduceron.Balanced
import Reduceron.Monoid (Semigroup (..), stimesIdempotentMonoid)
import Reduceron.Show (showsApplied)

newtype Set a = Set (Map a ())

instance Eq a => Eq (Set a) where
  a == b = length a == length b && toList a == toList b

instance Ord a => Ord (Set a) where
  compare a b = compare (toList a) (toList b)

instance Show a => Show (Set a) where
  showsPrec p set = showsApplied p "fromList" (toList set)

instance Ord a => Semigroup (Set a) where
  Set a <> Set b = Set (a <> b)
  stimes = stimesIdempotentMonoid

instance Ord a => Monoid (Set a) where
  mempty = Set Tip

instance Foldable Set where
  foldr f z (Set m) = foldEntries (\x _ rest -> f x rest) z m
  length (Set m) = length m
  null (Set m) = null m
  minimum (Set m) = maybe (error "Set.findMin: empty set has no minimal element") fst (least m)
  maximum (Set m) = maybe (error "Set.findMax: empty set has no maximal element") fst (greatest m)
