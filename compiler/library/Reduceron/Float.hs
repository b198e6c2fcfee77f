{-# LANGUAGE NoImplicitPrelude #-}

-- | Float's instances. What "Reduceron.Single" does not have is done by way of Double.
module Reduceron.Float (module Reduceron.Float, Float) where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Decimal
import Reduceron.Double
import Reduceron.Enum
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Read
import Reduceron.Show
import Reduceron.Single
import Reduceron.Small
import Reduceron.Wide

narrow :: Double -> Float
narrow x = exactFloat (roundToSingle (unpack x))

widen :: Float -> Double
widen x = pack (unpackFloat x)

viaDouble :: (Double -> Double) -> Float -> Float
viaDouble f x = narrow (f (widen x))

floatFromBits :: Atom -> Float
floatFromBits bits = exactFloat (unpackSingleBits bits)

instance Num Float where
  a + b = addFloats a b
  a - b = subtractFloats a b
  a * b = multiplyFloats a b
  negate x = negateFloat x
  abs x = absFloat x
  signum x = if x > 0 then 1 else if x < 0 then -1 else x
  fromInteger n = if isLarge n then narrow (fromInteger n) else atomToFloat (atom n)
  fromInt n = if isLarge n then narrow (fromInt n) else atomToFloat (atom n)

instance Real Float where
  toRational x = toRational (widen x)
  toFractional x = fromDouble (widen x)

instance Fractional Float where
  a / b = divideFloats a b
  fromRational (n :% d) = exactFloat (fromQuotient roundedSingle n d)
  fromDouble x = narrow x

instance RealFrac Float where
  properFraction x = (truncate x, if x == 0 then x else if abs x < 0x1000000 then x - fromInteger (truncateFloat x) else 0)
  truncate x = fromInteger (truncateFloat x)

instance Floating Float where
  pi = 3.141592653589793
  a ** b = narrow (widen a ** widen b)
  sqrt x = sqrtFloat x
  exp = viaDouble exp
  expm1 = viaDouble expm1
  log = viaDouble log
  log1p = viaDouble log1p
  sin = viaDouble sin
  cos = viaDouble cos
  tan = viaDouble tan
  asin = viaDouble asin
  acos = viaDouble acos
  atan = viaDouble atan
  sinh = viaDouble sinh
  cosh = viaDouble cosh
  tanh = viaDouble tanh
  asinh = viaDouble asinh
  acosh = viaDouble acosh
  atanh = viaDouble atanh

instance RealFloat Float where
  floatRadix _ = 2
  floatDigits _ = 24
  floatRange _ = (-125, 128)
  decodeFloat x = case unpackFloat x of
    Positive e high _ -> (small (high >>. 4), small (e - 23))
    Negative e high _ -> (small (negate (high >>. 4)), small (e - 23))
    Zero _ -> (0, 0)
    Infinite sign -> (if sign == 0 then 0x800000 else -0x800000, 105)
    NotANumber -> (-0xc00000, 105)
  encodeFloat m e = narrow (encodeFloat m e)
  isNaN x = x /= x
  isInfinite x = isInfinite (widen x)
  isDenormalized x = onFinite (unpackFloat x) False (\_ e _ _ -> e < -126)
  isNegativeZero x = isNegativeZero (widen x)
  isIEEE _ = True

instance Enum Float where
  succ x = x + 1
  pred x = x - 1
  toEnum n = fromInt n
  fromEnum x = truncate x
  enumFrom = fractionsFrom
  enumFromThen = fractionsFromThen
  enumFromTo = fractionsFromTo
  enumFromThenTo = fractionsFromThenTo

instance Show Float where
  showsPrec p x = showsFloating p x

instance Read Float where
  readsPrec _ = readsSigned (readsFloating (\n d -> exactFloat (fromQuotient roundedSingle n d)))
