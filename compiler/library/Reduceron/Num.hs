{-# LANGUAGE NoImplicitPrelude #-}

-- | The numeric classes, and the functions that work at any of their types.
--
-- A few methods are hidden from programs. They let a conversion or a test go straight to its answer,
-- where the Report's definition would bring in Integer, Rational or a division.
module Reduceron.Num where

import Reduceron.Base
import Reduceron.Enum
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Wide

infixr 8 ^, ^^, **
infixl 7 *, /, `quot`, `rem`, `div`, `mod`
infixl 6 +, -

class Num a where
  (+), (-), (*) :: a -> a -> a
  negate, abs, signum :: a -> a
  fromInteger :: Integer -> a
  a - b = a + negate b
  negate a = 0 - a

  -- Hidden
  fromInt :: Int -> a
  fromInt n = fromInteger (toInteger n)

class (Num a, Ord a) => Real a where
  toRational :: a -> Rational

  -- Hidden
  toFractional :: Fractional b => a -> b
  toFractional x = fromRational (toRational x)

class (Real a, Enum a) => Integral a where
  quot, rem, div, mod :: a -> a -> a
  quotRem, divMod :: a -> a -> (a, a)
  toInteger :: a -> Integer
  quot a b = fst (quotRem a b)
  rem a b = snd (quotRem a b)
  div a b = fst (divMod a b)
  mod a b = snd (divMod a b)
  divMod a b = case quotRem a b of
    (q, r) -> if signum r == negate (signum b) then (q - 1, r + b) else (q, r)

  -- Hidden. 'halve' is for numbers that are not negative.
  toNum :: Num b => a -> b
  isEven :: a -> Bool
  halve :: a -> a
  commonDivisor :: a -> a -> a
  toNum n = fromInteger (toInteger n)
  isEven n = rem n 2 == 0
  halve n = quot n 2
  commonDivisor a b = if b == 0 then abs a else commonDivisor b (rem a b)

class Num a => Fractional a where
  (/) :: a -> a -> a
  recip :: a -> a
  fromRational :: Rational -> a
  a / b = a * recip b
  recip a = 1 / a

  -- Hidden
  fromDouble :: Double -> a
  fromDouble x = fromRational (toRational x)

class Fractional a => Floating a where
  pi :: a
  exp, log, sqrt, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, log1p, expm1 :: a -> a
  (**), logBase :: a -> a -> a
  x ** y = exp (log x * y)
  logBase base x = log x / log base
  sqrt x = x ** 0.5
  tan x = sin x / cos x
  tanh x = sinh x / cosh x
  log1p x = log (1 + x)
  expm1 x = exp x - 1

class (Real a, Fractional a) => RealFrac a where
  properFraction :: Integral b => a -> (b, a)
  truncate, round, ceiling, floor :: Integral b => a -> b
  truncate x = fst (properFraction x)
  ceiling x = ceilingByParts x
  floor x = floorByParts x
  round x = roundByParts x

{-# NOINLINE ceilingByParts, floorByParts, roundByParts #-}
ceilingByParts, floorByParts, roundByParts :: (RealFrac a, Integral b) => a -> b
ceilingByParts x = case properFraction x of (n, r) -> if r > 0 then n + 1 else n
floorByParts x = case properFraction x of (n, r) -> if r < 0 then n - 1 else n
roundByParts x = case properFraction x of
  (n, r) ->
    let away = if r < 0 then n - 1 else n + 1
     in case compare (abs r + abs r) 1 of
          LT -> n
          EQ -> if even n then n else away
          GT -> away

class (RealFrac a, Floating a) => RealFloat a where
  floatRadix :: a -> Integer
  floatDigits, exponent :: a -> Int
  floatRange :: a -> (Int, Int)
  decodeFloat :: a -> (Integer, Int)
  encodeFloat :: Integer -> Int -> a
  significand :: a -> a
  scaleFloat :: Int -> a -> a
  isNaN, isInfinite, isDenormalized, isNegativeZero, isIEEE :: a -> Bool
  atan2 :: a -> a -> a
  exponent x = case decodeFloat x of (m, e) -> if m == 0 then 0 else e + floatDigits x
  significand x = encodeFloat (fst (decodeFloat x)) (negate (floatDigits x))
  scaleFloat k x
    | x == 0 || isNaN x || isInfinite x = x
    | otherwise = case decodeFloat x of (m, e) -> encodeFloat m (e + max (-10000) (min 10000 k))
  atan2 y x
    | isNaN x || isNaN y = x + y
    | x > 0 = atan (y / x)
    | y < 0 || isNegativeZero y = negate (atan2 (negate y) x)
    | y > 0 = if x == 0 then pi / 2 else pi + atan (y / x)
    | otherwise = if x < 0 || isNegativeZero x then pi else y

subtract :: Num a => a -> a -> a
subtract a b = b - a

even, odd :: Integral a => a -> Bool
even n = isEven n
odd n = not (isEven n)

gcd, lcm :: Integral a => a -> a -> a
gcd a b = commonDivisor a b
lcm a b = if b == 0 || a == 0 then 0 else abs (quot a (gcd a b) * b)

(^) :: (Num a, Integral b) => a -> b -> a
x ^ n
  | n > 0 = powerBy (*) x n
  | n == 0 = 1
  | otherwise = error "Negative exponent"

(^^) :: (Fractional a, Integral b) => a -> b -> a
x ^^ n = if n >= 0 then x ^ n else recip (x ^ negate n)

-- | A positive power, by squaring from the exponent's lowest bit. That order decides how floats round.
powerBy :: Integral n => (a -> a -> a) -> a -> n -> a
powerBy times !x n = if even n then powerBy times (times x x) (halve n) else go x x (halve n)
  where
    go !acc square k
      | k == 0 = acc
      | otherwise = let !next = times square square in go (if even k then acc else times next acc) next (halve k)

fromIntegral :: (Integral a, Num b) => a -> b
fromIntegral n = toNum n

realToFrac :: (Real a, Fractional b) => a -> b
realToFrac x = toFractional x
