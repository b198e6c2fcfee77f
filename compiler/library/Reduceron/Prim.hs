{-# LANGUAGE NoImplicitPrelude #-}

-- | The machine's own operations, and the 32-bit integer that they work on.
module Reduceron.Prim where

import Reduceron.Base
import Reduceron.Int
import Reduceron.Num
import Reduceron.Order

infixl 8 <<., >>., >>>.
infixl 7 &.
infixl 5 |.
infixr 3 &&
infixr 2 ||
infixr 0 `seq`

-- | A signed 32-bit integer, whose arithmetic wraps.
data Atom

foreign import prim "+" plusAtom :: Atom -> Atom -> Atom
foreign import prim "-" minusAtom :: Atom -> Atom -> Atom
foreign import prim "*" timesAtom :: Atom -> Atom -> Atom
foreign import prim "quot" quotAtom :: Atom -> Atom -> Atom
foreign import prim "rem" remAtom :: Atom -> Atom -> Atom
foreign import prim "div" divAtom :: Atom -> Atom -> Atom
foreign import prim "mod" modAtom :: Atom -> Atom -> Atom
foreign import prim ".&." (&.) :: Atom -> Atom -> Atom
foreign import prim ".|." (|.) :: Atom -> Atom -> Atom
foreign import prim "xor" xorAtom :: Atom -> Atom -> Atom

-- A count outside 0 to 31 shifts every bit out. The right shift copies the sign.
foreign import prim "shiftL" (<<.) :: Atom -> Atom -> Atom
foreign import prim "shiftR" (>>.) :: Atom -> Atom -> Atom

foreign import prim "==" equalAtom :: Atom -> Atom -> Bool
foreign import prim "/=" unequalAtom :: Atom -> Atom -> Bool
foreign import prim "<" lessAtom :: Atom -> Atom -> Bool
foreign import prim "<=" atMostAtom :: Atom -> Atom -> Bool
foreign import prim ">" greaterAtom :: Atom -> Atom -> Bool
foreign import prim ">=" atLeastAtom :: Atom -> Atom -> Bool

foreign import prim "&&" (&&) :: Bool -> Bool -> Bool
foreign import prim "||" (||) :: Bool -> Bool -> Bool
foreign import prim "seq" seq :: a -> b -> b
foreign import prim "coerce" unsafeCoerce :: a -> b
foreign import prim "error" error :: [Char] -> a
foreign import prim "error" errorWithoutStackTrace :: [Char] -> a
foreign import prim "undefined" undefined :: a

-- | Stores a value at an address, and then is its last argument.
foreign import prim "st32" store :: Atom -> Atom -> a -> a

-- | Loads from an address, ignores its second argument, and gives the value to its third.
foreign import prim "ld32" load :: Atom -> Atom -> (Atom -> a) -> a

instance Eq Atom where
  a == b = equalAtom a b
  a /= b = unequalAtom a b

instance Ord Atom where
  compare a b = if lessAtom a b then LT else if equalAtom a b then EQ else GT
  a < b = lessAtom a b
  a <= b = atMostAtom a b
  a > b = greaterAtom a b
  a >= b = atLeastAtom a b

instance Num Atom where
  a + b = plusAtom a b
  a - b = minusAtom a b
  a * b = timesAtom a b
  negate a = minusAtom 0 a
  abs a = if a < 0 then negate a else a
  signum a = if a < 0 then -1 else oneIf (a > 0)
  fromInteger n = fromInt (fromInteger n)
  fromInt n = lowWord n

oneIf :: Bool -> Atom
oneIf condition = if condition then 1 else 0

-- | Compares without a sign.
below :: Atom -> Atom -> Bool
below a b = xorAtom a 0x80000000 < xorAtom b 0x80000000

-- | Shifts zeros in from the left, by 0 to 32 places.
(>>>.) :: Atom -> Atom -> Atom
a >>>. count = a >>. count &. (1 <<. (32 - count) - 1)

-- | How many bits a number needs, which must not be negative.
{-# NOINLINE bitLength #-}
bitLength :: Atom -> Atom
bitLength a
  | a < 0x10000 = if a < 0x100 then go 0 (-1) else go 8 (-0x100)
  | otherwise = if a < 0x1000000 then go 16 (-0x10000) else go 24 (-0x1000000)
  where
    -- The bound is negated, so that it can reach 2^31.
    !negated = negate a
    go :: Atom -> Atom -> Atom
    go !count bound = if bound < negated then count else go (count + 1) (bound + bound)

-- | How many bits are set.
onesIn :: Atom -> Atom
onesIn a = go 0 a
  where
    go :: Atom -> Atom -> Atom
    go !count n = if n == 0 then count else go (count + 1) (n &. (n - 1))
