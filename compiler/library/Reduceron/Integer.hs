{-# LANGUAGE NoImplicitPrelude #-}

-- | The unbounded Integer. One that does not fit an atom is a sign and a magnitude.
module Reduceron.Integer where

import Reduceron.Base
import Reduceron.Enum
import Reduceron.Foldable
import Reduceron.Int
import Reduceron.Ix
import Reduceron.Lehmer
import Reduceron.Limbs
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Small
import Reduceron.Wide

-- One copy of each slow path is enough.
{-# NOINLINE addLarge, subtractLarge, multiplyLarge, compareLarge, quotRemLarge, addSigned, commonDivisorLarge #-}
{-# NOINLINE magnitudeOf, fromMagnitude, integerFromDigits, truncateToInt, widenToInteger, unsignedLimbs, integerBits, scaleInteger #-}

-- | Whether it is negative, and its magnitude.
data Integer = LargeInteger !Bool !Limbs

isNegative :: Integer -> Bool
isNegative n = case n of { LargeInteger negative _ -> negative; _ -> if isLarge n then payload n >= 0 else atom n < 0 }

magnitudeOf :: Integer -> Limbs
magnitudeOf n = case n of
  LargeInteger _ limbs -> limbs
  _
    | not (isNegative n) -> limbsOf (payload n)
    | payload n == 0 -> 0 :> limbsOf (1 <<. (32 - limbBits))
    | otherwise -> limbsOf (negate (payload n))

fromMagnitude :: Bool -> Limbs -> Integer
fromMagnitude negative limbs = case fromBit30 limbs of
  _ :> _ :> _ -> LargeInteger negative limbs
  top :> _ | top > 1 && not (top == 2 && negative && limbsToAtom limbs == 0x80000000) -> LargeInteger negative limbs
  _ -> let !n = limbsToAtom limbs in small (if negative then negate n else n)

-- | The value of a large literal, from its digits in base 10000.
integerFromDigits :: [Atom] -> Integer
integerFromDigits digits = fromMagnitude False (foldl' (\n digit -> addMultiple (pushLimb digit End) 10000 n) End digits)

-- | Keeps the low 64 bits.
truncateToInt :: Integer -> Int
truncateToInt n = if isNegative n then 0 -! unsigned else unsigned
  where
    !limbs = magnitudeOf n
    !upper = fromBit30 limbs
    !unsigned = fromWords (limbsToAtom upper >>>. 2 |. lowestLimb (fromBit30 upper) <<. 28) (limbsToAtom limbs)

widenToInteger :: Int -> Integer
widenToInteger n = fromMagnitude (highWord n < 0) (unsignedLimbs (negateIf n n))

-- | The limbs of 64 bits that have no sign.
unsignedLimbs :: Int -> Limbs
unsignedLimbs n = withWords n go
  where
    go :: Atom -> Atom -> Limbs
    go 0 low = limbsOf low
    go high low = low &. limbMask :> go (high >>>. limbBits) (high <<. (32 - limbBits) |. low >>>. limbBits)

-- | How many bits the magnitude needs.
integerBits :: Integer -> Atom
integerBits n = bitsInLimbs (magnitudeOf n)

-- | Multiplies by a power of two, which may be negative, and rounds toward zero.
scaleInteger :: Integer -> Atom -> Integer
scaleInteger n count =
  fromMagnitude (isNegative n) (if count < 0 then shiftLimbsRight (magnitudeOf n) (negate count) else shiftLimbsLeft (magnitudeOf n) count)

-- | Adds a number that is given as a sign and a magnitude.
addSigned :: Integer -> Bool -> Limbs -> Integer
addSigned a negative y
  | not (differ (isNegative a) negative) = fromMagnitude negative (addLimbs x y)
  | compareLimbs x y < 0 = fromMagnitude negative (subtractLimbs y x)
  | otherwise = fromMagnitude (not negative) (subtractLimbs x y)
  where
    !x = magnitudeOf a

commonDivisorLarge :: Integer -> Integer -> Integer
commonDivisorLarge a b = fromMagnitude False (commonDivisorOfLimbs (magnitudeOf a) (magnitudeOf b))

differ :: Bool -> Bool -> Bool
differ a b = if a then not b else b

instance Small Integer where
  addLarge a b = addSigned a (isNegative b) (magnitudeOf b)
  subtractLarge a b = addSigned a (not (isNegative b)) (magnitudeOf b)
  multiplyLarge a b
    | isProductSmall a b = small (atom a * atom b)
    | otherwise = fromMagnitude (differ (isNegative a) (isNegative b)) (multiplyLimbs (magnitudeOf a) (magnitudeOf b))
  compareLarge a b
    | isNegative a = if isNegative b then compareLimbs (magnitudeOf b) (magnitudeOf a) else -1
    | otherwise = if isNegative b then 1 else compareLimbs (magnitudeOf a) (magnitudeOf b)
  quotRemLarge a b = case divideLimbs (magnitudeOf a) (magnitudeOf b) of
    Division q r ->
      let !quotient = fromMagnitude (differ (isNegative a) (isNegative b)) q
          !rest = fromMagnitude (isNegative a) r
       in (quotient, rest)

instance Eq Integer where
  a == b = equalOr a b compareLarge

instance Ord Integer where
  compare a b = compareSmall a b
  a < b = lessOr a b compareLarge
  a <= b = atMostOr a b compareLarge
  a > b = a `seq` b < a
  a >= b = a `seq` b <= a

instance Num Integer where
  a + b = addOr a b addLarge
  a - b = subtractOr a b subtractLarge
  a * b = multiplyOr a b multiplyLarge
  abs n = absSmall n
  signum n = signumSmall n
  fromInteger n = n

instance Real Integer where
  toRational n = n :% 1

instance Integral Integer where
  quot a b = quotOr a b quotLarge
  rem a b = remOr a b remLarge
  div a b = divOr a b divLarge
  mod a b = modOr a b modLarge
  quotRem a b = quotRemSmall a b
  divMod a b = divModSmall a b
  toInteger n = n
  isEven n = sameOr n (\large -> lowestLimb (magnitudeOf large)) &. 1 == 0
  halve n = shiftRightOr n 1 (\large count -> scaleInteger large (negate count))
  commonDivisor !a !b = if areAtoms a b then absSmall (small (commonDivisorOfAtoms (atom a) (atom b))) else commonDivisorLarge a b

instance Enum Integer where
  succ n = n + 1
  pred n = n - 1
  toEnum n = toInteger n
  fromEnum n = fromInteger n
  enumFrom !a = a : enumFrom (a + 1)
  enumFromTo a limit = wholeFromTo a limit
  enumFromThen a b = let !step = b - a; go !n = n : go (n + step) in go a
  enumFromThenTo a b limit = wholeFromThenTo a b limit

instance Ix Integer where
  range (low, high) = enumFromTo low high
  index bounds i = wholeIndex bounds i
  inRange bounds i = isBetween bounds i
