{-# LANGUAGE NoImplicitPrelude #-}

-- | The elementary functions of Double. Each sums a Taylor series in fixed point, with enough spare bits
-- that the result is nearly always the nearest Double (after Brent and Zimmermann, Modern Computer Arithmetic, chapter 4).
module Reduceron.Elementary where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Decimal
import Reduceron.Double
import Reduceron.Estimate
import Reduceron.Integer
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Small
import Reduceron.Wide

-- Each of these is far longer than a call.
{-# NOINLINE nearest, fixed, times, over, root, series, oddSeries, logOfTwo, halfPi, reduce, splitExponential, roundedExponential #-}
{-# NOINLINE fixedLogarithm, turnedSine, angle, exponential, logarithm, power, sine, cosine #-}

-- | How many bits follow the point.
type Precision = Atom

-- | A number times 2 to the precision.
type Fixed = Integer

-- | A whole number of limbs, so that scaling a product only drops some.
usualPrecision :: Precision
usualPrecision = 90

infinity, notANumber :: Double
infinity = doubleFromBits 0x7ff00000 0
notANumber = doubleFromBits 0x7ff80000 0

-- | Gives a size the sign of a number that is not zero.
signedAs :: Double -> Double -> Double
signedAs x size = if x < 0 then negate size else size

-- | Rounds a value that is not zero. One that is near zero is worked out again, with more bits.
nearest :: (Precision -> Fixed) -> Double
nearest value = go usualPrecision
  where
    go p = let !n = value p in if integerBits n < 80 then go (p + p) else pack (fromScaled rounded n (negate p))

fixed :: Precision -> Double -> Fixed
fixed p x = case decodeDouble x of (m, e) -> scaleInteger m (e + p)

unit :: Precision -> Fixed
unit p = scaleInteger 1 p

half :: Fixed -> Fixed
half a = scaleInteger a (-1)

times, over :: Precision -> Fixed -> Fixed -> Fixed
times p a b = scaleInteger (a *! b) (negate p)
over p a b = scaleInteger a p /! b

-- | By Newton's method, from above.
root :: Precision -> Fixed -> Fixed
root p a = if a == 0 then 0 else go (unit ((integerBits square + 1) >>. 1))
  where
    square = scaleInteger a p
    go x = let !next = half (x +! square /! x) in if next <! x then go next else x

-- | Sums a series from its first term. The term after the kth is that times a ratio, over a divisor of k.
series :: Precision -> Fixed -> Fixed -> (Atom -> Atom) -> Fixed
series p first ratio divisor = go 0 first 1
  where
    go !total !term !k = if term == 0 then total else go (total +! term) (times p term ratio /! small (divisor k)) (k + 1)

-- | Sums @x + x r / 3 + x r^2 / 5 + ...@, which is atanh for @r = x^2@, and atan for @r = -x^2@.
oddSeries :: Precision -> Fixed -> Fixed -> Fixed
oddSeries p x ratio = go 0 x 1
  where
    go !total !term !k = if term == 0 then total else go (total +! term /! small k) (times p term ratio) (k + 2)

-- The two constants are written out to 240 bits, which is nearly always enough.

logOfTwo, halfPi :: Precision -> Fixed
logOfTwo p
  | p <= 240 = scaleInteger 0xb17217f7d1cf79abc9e3b39803f2f6af40f343267298b62d8a0d175b8baa (p - 240)
  | otherwise = let third = unit p /! 3 in 2 *! oddSeries p third (times p third third)
halfPi p
  | p <= 240 = scaleInteger 0x1921fb54442d18469898cc51701b839a252049c1114cf98e804177d4c7627 (p - 240)
  | otherwise = 8 *! arctangentOfInverse 5 -! 2 *! arctangentOfInverse 239
  where
    -- Machin's formula
    arctangentOfInverse n = oddSeries p (unit p /! n) (0 -! unit p /! (n *! n))

-- | The whole number of steps nearest to a value, and what is left.
reduce :: Fixed -> Fixed -> (Integer, Fixed)
reduce x step = case divModLarge (x +! half step) step of (k, rest) -> (k, rest -! half step)

-- | The exponential, as a value near 1 and a power of two.
splitExponential :: Precision -> Fixed -> (Fixed, Atom)
splitExponential p x = case reduce x (logOfTwo p) of (k, rest) -> (series p (unit p) rest id, atom k)

fixedExponential :: Precision -> Fixed -> Fixed
fixedExponential p x = case splitExponential p x of (n, k) -> scaleInteger n k

roundedExponential :: Fixed -> Double
roundedExponential x
  | integerBits x > usualPrecision + 10 = if isNegative x then 0 else infinity
  | otherwise = case splitExponential usualPrecision x of (n, k) -> pack (fromScaled rounded n (k - usualPrecision))

-- | The logarithm of @m * 2^e@. Halving or doubling brings that to between 2/3 and 4/3, where the series is quick.
fixedLogarithm :: Precision -> Integer -> Atom -> Fixed
fixedLogarithm p m e = small (bits + e) *! logOfTwo p +! 2 *! oddSeries p x (times p x x)
  where
    bits = integerBits (3 *! m) - 2
    y = scaleInteger m (p - bits)
    x = over p (y -! unit p) (y +! unit p)

logarithmOfFixed :: Precision -> Fixed -> Fixed
logarithmOfFixed p x = fixedLogarithm p x (negate p)

exponential, exponentialLessOne, logarithm, logarithmOfOneMore :: Double -> Double
exponential x = estimateExponential x `orSlowly` if isNaN x then x else roundedExponential (fixed usualPrecision x)
exponentialLessOne x
  | isNearZero x = x
  | abs x > 100 = exponential x - 1
  | otherwise = nearest (\p -> fixedExponential p (fixed p x) -! unit p)
logarithm x = estimateLogarithm x `orSlowly` case unpack x of
  Positive _ _ _ | x /= 1 -> case decodeDouble x of (m, e) -> nearest (\p -> fixedLogarithm p m e)
  Zero _ -> negate infinity
  _ -> if x == 1 then 0 else if x > 0 then x else notANumber
logarithmOfOneMore x
  | isNearZero x = x
  | x <= -1 || isInfinite x = logarithm (x + 1)
  | otherwise = nearest (\p -> logarithmOfFixed p (unit p +! fixed p x))

-- | Whether a function that is like the identity near zero gives this number back. It also gives back a NaN.
isNearZero :: Double -> Bool
isNearZero x = onFinite (unpack x) (not (isInfinite x)) (\_ e _ _ -> e < -60)

-- | With the special cases of C's @pow@. A small whole power is quicker to work out exactly.
power :: Double -> Double -> Double
power x y
  | y == 0 || x == 1 = 1
  | y == 2 = x * x
  | isNaN x || isNaN y = notANumber
  | signOf (unpack x) == 1 = negative
  | x == 0 || isInfinite x || isInfinite y = if differ (x > 1) (y > 0) then 0 else infinity
  | y > 2, y <= 24, !n <- atom (wholePart (unpack y)), atomToDouble n == y =
      case decodeDouble x of (m, e) -> pack (fromScaled rounded (raised m n) (e * n))
  | otherwise = estimatePower x y `orSlowly` case (decodeDouble x, decodeDouble y) of
      -- A great exponent magnifies the logarithm's error.
      ((m, e), (n, f)) ->
        let !p = usualPrecision + max 0 (min 75 (f + 53))
         in roundedExponential (scaleInteger (fixedLogarithm p m e *! n) (f + usualPrecision - p))
  where
    negative
      | pack (fractionalPart (unpack y)) /= 0 = if x == 0 || isInfinite x then power (abs x) y else notANumber
      | otherwise = if odd (wholePart (unpack y)) then negate (power (abs x) y) else power (abs x) y

-- | The sine of an angle plus so many right angles.
turnedSine :: Atom -> Double -> Precision -> Fixed
turnedSine turns x p = case reduce (fixed wide x) (halfPi wide) of
  (k, rest) ->
    let !r = scaleInteger rest (p - wide)
        !ratio = 0 -! times p r r
        !quadrant = (atom (modLarge k 4) + turns) &. 3
        !size = if quadrant &. 1 == 0 then series p r ratio (\n -> (n + n) * (n + n + 1)) else series p (unit p) ratio (\n -> (n + n) * (n + n - 1))
     in if quadrant < 2 then size else 0 -! size
  where
    wide = p + 15 + onFinite (unpack x) 0 (\_ e _ _ -> max 0 e)

sine, cosine, tangent, arcsine, arccosine, arctangent :: Double -> Double
sine x = estimateSine 0 x `orSlowly` if isNearZero x then x else if isInfinite x then notANumber else nearest (turnedSine 0 x)
cosine x = estimateSine 1 x `orSlowly` if isNaN x || isInfinite x then notANumber else nearest (turnedSine 1 x)
tangent x
  | isNearZero x = x
  | isInfinite x = notANumber
  | otherwise = nearest (\p -> over p (turnedSine 0 x (p + 75)) (turnedSine 1 x (p + 75)))
arcsine x
  | isNearZero x = x
  | abs x > 1 = notANumber
  | otherwise = nearest (\p -> fixedArcsine p x)
arccosine x
  | x == 1 = 0
  | abs x <= 1 = nearest (\p -> halfPi p -! fixedArcsine p x)
  | otherwise = notANumber
arctangent x = if isNearZero x then x else signedAs x (nearest (\p -> angle p (fixed p (abs x)) (unit p)))

fixedArcsine :: Precision -> Double -> Fixed
fixedArcsine p x = if x >= 0 then size else 0 -! size
  where
    y = fixed p (abs x)
    size = angle p y (root p (unit p -! times p y y))

-- | The angle of a point in the first quadrant, from its height and its width. It is brought within 23 degrees of an axis or the diagonal.
angle :: Precision -> Fixed -> Fixed -> Fixed
angle p y x
  | x <! y = halfPi p -! angle p x y
  | 5 *! x <! 12 *! y = half (halfPi p) -! angle p (x -! y) (x +! y)
  | otherwise = let !t = over p y x in oddSeries p t (0 -! times p t t)

-- | Gives a function the exponentials of a number and of its negative. Far from zero it gives half of the greater instead.
hyperbolic :: (Precision -> Fixed -> Fixed -> Fixed) -> Double -> Double
hyperbolic combine x
  | abs x > 40 = roundedExponential (fixed usualPrecision (abs x) -! logOfTwo usualPrecision)
  | otherwise = nearest (\p -> let !up = fixedExponential p (fixed p (abs x)) in combine p up (over p (unit p) up))

hyperbolicSine, hyperbolicCosine, hyperbolicTangent, areaSine, areaCosine, areaTangent :: Double -> Double
hyperbolicSine x = if isNearZero x then x else signedAs x (hyperbolic (\_ up down -> half (up -! down)) x)
hyperbolicCosine x = if isNaN x then x else hyperbolic (\_ up down -> half (up +! down)) x
hyperbolicTangent x
  | isNearZero x = x
  | abs x > 40 = signum x
  | otherwise = signedAs x (hyperbolic (\p up down -> over p (up -! down) (up +! down)) x)
areaSine x = if isNearZero x || isInfinite x then x else signedAs x (area 1 (abs x))
areaCosine x
  | x > 1 = if isInfinite x then x else area (-1) x
  | otherwise = if x == 1 then 0 else notANumber
areaTangent x
  | isNearZero x = x
  | abs x >= 1 = if abs x == 1 then x / 0 else notANumber
  | otherwise = nearest (\p -> half (logarithmOfFixed p (unit p +! fixed p x) -! logarithmOfFixed p (unit p -! fixed p x)))

-- | @log (x + sqrt (x^2 + c))@
area :: Integer -> Double -> Double
area c x = nearest (\p -> let !y = fixed p x in logarithmOfFixed p (y +! root p (times p y y +! c *! unit p)))
