{-# LANGUAGE NoImplicitPrelude #-}

-- | The instances of the unit and of tuples. A long tuple is mostly treated as a pair of its first field and the rest.
module Reduceron.Tuple where

import Reduceron.Base
import Reduceron.Enum
import Reduceron.Ix
import Reduceron.Monoid
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Read
import Reduceron.Show

instance Eq () where
  () == () = True

instance (Eq a, Eq b) => Eq (a, b) where
  (a, b) == (a', b') = a == a' && b == b'

instance (Eq a, Eq b, Eq c) => Eq (a, b, c) where
  (a, b, c) == (a', b', c') = a == a' && b == b' && c == c'

instance (Eq a, Eq b, Eq c, Eq d) => Eq (a, b, c, d) where
  x == y = split4 x == split4 y

instance (Eq a, Eq b, Eq c, Eq d, Eq e) => Eq (a, b, c, d, e) where
  x == y = split5 x == split5 y

instance (Eq a, Eq b, Eq c, Eq d, Eq e, Eq f) => Eq (a, b, c, d, e, f) where
  x == y = split6 x == split6 y

instance (Eq a, Eq b, Eq c, Eq d, Eq e, Eq f, Eq g) => Eq (a, b, c, d, e, f, g) where
  x == y = split7 x == split7 y

instance Ord () where
  compare () () = EQ

instance (Ord a, Ord b) => Ord (a, b) where
  compare (a, b) (a', b') = compare a a' <> compare b b'
  x > y = y < x
  x <= y = not (y < x)

instance (Ord a, Ord b, Ord c) => Ord (a, b, c) where
  compare (a, b, c) (a', b', c') = compare a a' <> compare b b' <> compare c c'
  x > y = y < x
  x <= y = not (y < x)

instance (Ord a, Ord b, Ord c, Ord d) => Ord (a, b, c, d) where
  compare x y = compare (split4 x) (split4 y)
  x > y = y < x
  x <= y = not (y < x)

instance (Ord a, Ord b, Ord c, Ord d, Ord e) => Ord (a, b, c, d, e) where
  compare x y = compare (split5 x) (split5 y)
  x > y = y < x
  x <= y = not (y < x)

instance (Ord a, Ord b, Ord c, Ord d, Ord e, Ord f) => Ord (a, b, c, d, e, f) where
  compare x y = compare (split6 x) (split6 y)
  x > y = y < x
  x <= y = not (y < x)

instance (Ord a, Ord b, Ord c, Ord d, Ord e, Ord f, Ord g) => Ord (a, b, c, d, e, f, g) where
  compare x y = compare (split7 x) (split7 y)
  x > y = y < x
  x <= y = not (y < x)

split3 :: (a, b, c) -> (a, (b, c))
split3 (a, b, c) = (a, (b, c))

split4 :: (a, b, c, d) -> (a, (b, c, d))
split4 (a, b, c, d) = (a, (b, c, d))

split5 :: (a, b, c, d, e) -> (a, (b, c, d, e))
split5 (a, b, c, d, e) = (a, (b, c, d, e))

split6 :: (a, b, c, d, e, f) -> (a, (b, c, d, e, f))
split6 (a, b, c, d, e, f) = (a, (b, c, d, e, f))

split7 :: (a, b, c, d, e, f, g) -> (a, (b, c, d, e, f, g))
split7 (a, b, c, d, e, f, g) = (a, (b, c, d, e, f, g))

instance Show () where
  showsPrec _ () rest = '(' : ')' : rest

instance (Show a, Show b) => Show (a, b) where
  showsPrec _ (a, b) = showsTuple a (showsNext b)

instance (Show a, Show b, Show c) => Show (a, b, c) where
  showsPrec _ (a, b, c) = showsTuple a (showsNext b . showsNext c)

instance (Show a, Show b, Show c, Show d) => Show (a, b, c, d) where
  showsPrec _ (a, b, c, d) = showsTuple a (showsNext b . showsNext c . showsNext d)

instance (Show a, Show b, Show c, Show d, Show e) => Show (a, b, c, d, e) where
  showsPrec _ (a, b, c, d, e) = showsTuple a (showsNext b . showsNext c . showsNext d . showsNext e)

instance (Show a, Show b, Show c, Show d, Show e, Show f) => Show (a, b, c, d, e, f) where
  showsPrec _ (a, b, c, d, e, f) = showsTuple a (showsNext b . showsNext c . showsNext d . showsNext e . showsNext f)

instance (Show a, Show b, Show c, Show d, Show e, Show f, Show g) => Show (a, b, c, d, e, f, g) where
  showsPrec _ (a, b, c, d, e, f, g) =
    showsTuple a (showsNext b . showsNext c . showsNext d . showsNext e . showsNext f . showsNext g)

showsTuple :: Show a => a -> ShowS -> ShowS
showsTuple first others rest = '(' : shows first (others (')' : rest))

showsNext :: Show a => a -> ShowS
showsNext x rest = ',' : shows x rest

instance Read () where
  readsPrec _ = readParen True (readsPure ())

instance (Read a, Read b) => Read (a, b) where
  readsPrec _ = readParen True (readsNext (readsFirst (,)))

instance (Read a, Read b, Read c) => Read (a, b, c) where
  readsPrec _ = readParen True (readsNext (readsNext (readsFirst (,,))))

instance (Read a, Read b, Read c, Read d) => Read (a, b, c, d) where
  readsPrec _ = readParen True (readsNext (readsNext (readsNext (readsFirst (,,,)))))

instance (Read a, Read b, Read c, Read d, Read e) => Read (a, b, c, d, e) where
  readsPrec _ = readParen True (readsNext (readsNext (readsNext (readsNext (readsFirst (,,,,))))))

readsFirst :: Read a => (a -> b) -> ReadS b
readsFirst build = readsField (readsPure build) 0

readsNext :: Read a => ReadS (a -> b) -> ReadS b
readsNext before = readsField (\text -> [(f, more) | (f, rest) <- before text, more <- afterMark ',' rest]) 0

instance Bounded () where
  minBound = ()
  maxBound = ()

instance (Bounded a, Bounded b) => Bounded (a, b) where
  minBound = (minBound, minBound)
  maxBound = (maxBound, maxBound)

instance (Bounded a, Bounded b, Bounded c) => Bounded (a, b, c) where
  minBound = (minBound, minBound, minBound)
  maxBound = (maxBound, maxBound, maxBound)

instance Enum () where
  fromEnum () = 0
  toEnum n = if n == 0 then () else error "Prelude.Enum.().toEnum: bad argument"
  enumFrom () = [()]

instance Ix () where
  range _ = [()]
  index _ () = 0
  inRange _ () = True

instance (Ix a, Ix b) => Ix (a, b) where
  range ((a, b), (a', b')) = [(i, j) | i <- range (a, a'), j <- range (b, b')]
  index ((a, b), (a', b')) (i, j) = index (a, a') i * rangeSize (b, b') + index (b, b') j
  inRange ((a, b), (a', b')) (i, j) = inRange (a, a') i && inRange (b, b') j

instance (Ix a, Ix b, Ix c) => Ix (a, b, c) where
  range = rangeVia split3 (\(a, (b, c)) -> (a, b, c))
  index = indexVia split3
  inRange = inRangeVia split3

instance (Ix a, Ix b, Ix c, Ix d) => Ix (a, b, c, d) where
  range = rangeVia split4 (\(a, (b, c, d)) -> (a, b, c, d))
  index = indexVia split4
  inRange = inRangeVia split4

instance Semigroup () where
  _ <> _ = ()
  stimes _ _ = ()

instance (Semigroup a, Semigroup b) => Semigroup (a, b) where
  (a, b) <> (a', b') = (a <> a', b <> b')
  stimes n (a, b) = (stimes n a, stimes n b)

instance (Semigroup a, Semigroup b, Semigroup c) => Semigroup (a, b, c) where
  (a, b, c) <> (a', b', c') = (a <> a', b <> b', c <> c')
  stimes n (a, b, c) = (stimes n a, stimes n b, stimes n c)

instance Monoid () where
  mempty = ()

instance (Monoid a, Monoid b) => Monoid (a, b) where
  mempty = (mempty, mempty)

instance (Monoid a, Monoid b, Monoid c) => Monoid (a, b, c) where
  mempty = (mempty, mempty, mempty)
