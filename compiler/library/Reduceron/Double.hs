{-# LANGUAGE NoImplicitPrelude #-}

-- | Double's instances, and its conversions to and from the exact types.
module Reduceron.Double where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Decimal
import Reduceron.Elementary
import Reduceron.Enum
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Limbs
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Read
import Reduceron.Show
import Reduceron.Small
import Reduceron.Wide

-- Each of these is far longer than a call.
{-# NOINLINE fromScaled, fromQuotient, roundInt, decodeUnpacked, wholePart, fractionalPart #-}

-- | Finishes a sign, an exponent and a normalised significand in some format.
type Rounding = Atom -> Atom -> Atom -> Atom -> Unpacked

-- | Rounds @n * 2^e@.
fromScaled :: Rounding -> Integer -> Atom -> Unpacked
fromScaled finish n e
  | n == 0 = Zero 0
  | otherwise = finish (oneIf (isNegative n)) (e + bits - 1) (bitsFrom 28 top) (limbsToAtom top &. halfMask |. sticky)
  where
    limbs = magnitudeOf n
    bits = bitsInLimbs limbs
    top = if bits > 56 then shiftLimbsRight limbs (bits - 56) else shiftLimbsLeft limbs (56 - bits)
    sticky = oneIf (bits > 56 && anyBitBelow (bits - 56) limbs)

-- | Rounds @n / d@, where @d@ is positive. An odd last bit stands for any remainder.
fromQuotient :: Rounding -> Integer -> Integer -> Unpacked
fromQuotient finish n d = case quotRemLarge (scaleInteger n (max 0 up)) (scaleInteger d (max 0 (negate up))) of
  (q, r) -> fromScaled finish (q +! q +! (if r == 0 then 0 else if isNegative r then -1 else 1)) (negate up - 1)
  where
    up = 57 + integerBits d - integerBits n

roundInt :: Rounding -> Int -> Unpacked
roundInt finish n
  | n == 0 = Zero 0
  | top == 0 && high == 0 = let !count = 28 - bitLength low in finish sign (27 - count) (low <<. count) 0
  | top == 0 = let !count = 28 - bitLength high in finish sign (55 - count) (high <<. count |. low >>. (28 - count)) (low <<. count &. halfMask)
  | otherwise = let !count = bitLength top in shiftSticky count high low (\h l -> finish sign (55 + count) (top <<. (28 - count) |. h) l)
  where
    !sign = highWord n >>>. 31
    !size = negateIf n n
    !top = highWord size >>>. 24
    !high = (highWord size <<. 4 |. lowWord size >>>. 28) &. halfMask
    !low = lowWord size &. halfMask

-- | GHC rounds an Integer that fits an Int, but cuts a greater one down to 53 bits.
roundInteger :: Rounding -> Integer -> Atom -> Unpacked
roundInteger finish n e
  | integerBits n < 64 = fromScaled finish n e
  | otherwise = fromScaled (\sign power high low -> finish sign power high (low &. (-8))) n e

-- | An exponent that is as good as any greater one, and leaves room to add to it.
boundedExponent :: Int -> Atom
boundedExponent e = max (-0x10000000) (min 0x10000000 (saturate e))

-- | The 53 bits of the significand, and their scale. The special numbers give what their IEEE bits would.
decodeUnpacked :: Unpacked -> (Integer, Atom)
decodeUnpacked (Zero _) = (0, 0)
decodeUnpacked (Infinite sign) = decodeUnpacked (finite sign 1024 leadingBit 0)
decodeUnpacked x = onFinite x (decodeUnpacked (Negative 1024 0xc000000 0)) $ \sign e high low ->
  (fromMagnitude (sign == 1) (unsignedLimbs (fromWords (high >>. 7) (high <<. 25 |. low >>. 3))), e - 52)

decodeDouble :: Double -> (Integer, Atom)
decodeDouble x = decodeUnpacked (unpack x)

-- | Rounds toward zero.
wholePart :: Unpacked -> Integer
wholePart (Positive e high _) | e < 28 = small (high >>. (27 - e))
wholePart (Negative e high _) | e < 28 = small (negate (high >>. (27 - e)))
wholePart x = case decodeUnpacked x of (m, e) -> scaleInteger m e

-- | What 'wholePart' leaves.
fractionalPart :: Unpacked -> Unpacked
fractionalPart x@(Zero _) = x
fractionalPart x = onFinite x (Zero 0) part
  where
    part sign e high low
      | e < 0 = x
      | e >= 52 || h |. l == 0 = Zero 0
      | otherwise = normalise sign e h l
      where
        h = if e < 27 then high &. (1 <<. (27 - e) - 1) else 0
        l = if e < 27 then low else low &. (1 <<. (55 - e) - 1)

-- | Gives a function the nearest whole number, as an atom and as a Double. Ties go to the even one. It must fit an atom.
withNearestWhole :: Double -> (Atom -> Double -> r) -> r
withNearestWhole x f = let !shifted = x + noFraction in f (lowBitsOf shifted) (shifted - noFraction)
  where
    -- From 2^52 up a Double counts in ones, and this is half way to 2^53.
    noFraction = 6755399441055744

-- | Rounds by correcting the nearest whole number, where that is quick, and otherwise by a general method.
toWhole :: Integral b => (Atom -> Double -> Atom) -> (Double -> Integer) -> Double -> b
toWhole correct general !x = fromInteger (if hasQuickDoubles && abs x < 0x40000000 then small (withNearestWhole x correct) else general x)

instance Eq Double where
  a == b = compareDoubles a b == 0

instance Ord Double where
  compare a b = compare (compareDoubles a b) 0
  a < b = compareDoubles a b < 0
  a <= b = compareDoubles a b <= 0
  a > b = compareDoubles a b == 1
  a >= b = compareDoubles a b &. 2 == 0

instance Num Double where
  a + b = addDoubles a b
  a - b = subtractDoubles a b
  a * b = multiplyDoubles a b
  negate x = negateDouble x
  abs x = absDouble x
  signum x = if x > 0 then 1 else if x < 0 then -1 else x
  fromInteger n = if isLarge n then pack (roundInteger rounded n 0) else atomToDouble (atom n)
  fromInt n = if isLarge n then pack (roundInt rounded n) else atomToDouble (atom n)

instance Real Double where
  toRational x = case decodeDouble x of
    (m, e) -> if e >= 0 then scaleInteger m e :% 1 else cancel m (negate e)
    where
      cancel :: Integer -> Atom -> Rational
      cancel m k = if k > 0 && even m then cancel (scaleInteger m (-1)) (k - 1) else m :% scaleInteger 1 k
  toFractional x = fromDouble x

instance Fractional Double where
  a / b = divideDoubles a b
  fromRational (n :% d) = pack (fromQuotient rounded n d)
  fromDouble x = x

instance RealFrac Double where
  properFraction x = let parts = unpack x in (fromInteger (wholePart parts), pack (fractionalPart parts))
  truncate x = toWhole (\n near -> if abs near > abs x then n - signum n else n) (wholePart . unpack) x
  round x = toWhole const roundByParts x
  floor x = toWhole (\n near -> if near > x then n - 1 else n) floorByParts x
  ceiling x = toWhole (\n near -> if near < x then n + 1 else n) ceilingByParts x

instance Floating Double where
  pi = 3.141592653589793
  sqrt x = sqrtDouble x
  exp = exponential
  expm1 = exponentialLessOne
  log = logarithm
  log1p = logarithmOfOneMore
  (**) = power
  sin = sine
  cos = cosine
  tan = tangent
  asin = arcsine
  acos = arccosine
  atan = arctangent
  sinh = hyperbolicSine
  cosh = hyperbolicCosine
  tanh = hyperbolicTangent
  asinh = areaSine
  acosh = areaCosine
  atanh = areaTangent

instance RealFloat Double where
  floatRadix _ = 2
  floatDigits _ = 53
  floatRange _ = (-1021, 1024)
  decodeFloat x = case decodeDouble x of (m, e) -> (m, small e)
  encodeFloat m e = pack (roundInteger rounded m (boundedExponent e))
  isNaN x = case unpack x of { NotANumber -> True; _ -> False }
  isInfinite x = case unpack x of { Infinite _ -> True; _ -> False }
  isDenormalized x = onFinite (unpack x) False (\_ e _ _ -> e < -1022)
  isNegativeZero x = case unpack x of { Zero sign -> sign == 1; _ -> False }
  isIEEE _ = True

instance Enum Double where
  succ x = x + 1
  pred x = x - 1
  toEnum n = fromInt n
  fromEnum x = truncate x
  enumFrom = fractionsFrom
  enumFromThen = fractionsFromThen
  enumFromTo = fractionsFromTo
  enumFromThenTo = fractionsFromThenTo

instance Show Double where
  showsPrec p x = showsFloating p x

instance Read Double where
  readsPrec _ = readsSigned (readsFloating (\n d -> pack (fromQuotient rounded n d)))
