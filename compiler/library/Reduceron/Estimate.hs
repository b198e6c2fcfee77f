{-# LANGUAGE NoImplicitPrelude #-}

-- | Short cuts to the commonest elementary functions, in Doubles. Each finds a leading part exactly, and the rest with a
-- bound on its error. If both ends of that range round alike, that is what "Reduceron.Elementary" would give too. Otherwise
-- the estimate is 0 (Ziv, "Fast evaluation of elementary mathematical functions with correctly rounded last bit", 1991).
module Reduceron.Estimate (orSlowly, estimateSine, estimateExponential, estimateLogarithm, estimatePower) where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Double
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Wide

-- Each of these is far longer than a call.
{-# NOINLINE certain, estimateSine, sineOfParts, cosineOfParts, exponentialOfParts, logarithmInParts, estimatePower #-}

-- | An estimate if it is sure, and otherwise the slow method's result.
orSlowly :: Double -> Double -> Double
orSlowly estimate slow = if hasQuickDoubles && estimate /= 0 then estimate else slow

-- | Takes the leading part, the rest, and a bound on the error.
certain :: Double -> Double -> Double -> Double
certain !leading !rest !bound = let !least = leading + (rest - bound) in if least == leading + (rest + bound) then least else 0

-- | Adds a series' error to any other. A series is good to 16 roundings, or 2^-49 of itself.
errorOf :: Double -> Double -> Double
errorOf series other = abs series * 1.7763568394002505e-15 + other

-- | Rounds to 13 bits, by Veltkamp's splitting.
leadingBits :: Double -> Double
leadingBits x = let !scaled = x * 1099511627777 in scaled - (scaled - x)

-- | What rounding took from a sum. Its first term must be zero or the greater.
lostFrom :: Double -> Double -> Double -> Double
lostFrom total first second = (first - total) + second

powerOfTwo :: Atom -> Double
powerOfTwo k = doubleFromBits ((k + 1023) <<. 20) 0

-- | The sine of an angle plus 0 or 1 right angles.
estimateSine :: Atom -> Double -> Double
estimateSine !turns !x
  | abs x < 0.015625 = if turns == 0 then smallSine x else smallCosine x
  | abs x < 1000000 = withNearestWhole (x * 0.6366197723675814) $ \count k ->
      -- The first part of pi / 2 has 33 bits, so this product and this difference are exact.
      let !rest = x - k * 1.5707963267341256
          !excess = k * 6.077100506506192e-11
          !high = leadingBits (rest - excess)
          !low = (rest - high) - excess
          !doubt = abs k * 5.169878828456423e-26
          !quadrant = count + turns
          !size = if quadrant &. 1 == 0 then sineOfParts high low doubt else cosineOfParts high low doubt
       in if quadrant &. 2 == 0 then size else negate size
  | otherwise = 0

-- The other error here is only that of the slow method: 2^-70 of the result.
smallSine, smallCosine :: Double -> Double
smallSine x =
  let !z = x * x
      !series = x * z * (-0.16666666666666666 + z * (0.008333333333333333 + z * (-0.0001984126984126984 + z * 2.7557319223985893e-06)))
   in certain x series (errorOf series (abs x * 8.470329472543003e-22))
smallCosine x =
  let !z = x * x; !series = z * (-0.5 + z * (0.041666666666666664 + z * (-0.001388888888888889 + z * 2.48015873015873e-05)))
   in certain 1 series (errorOf series 8.470329472543003e-22)

-- | These take an angle within pi / 4 of zero, as 13 bits and the rest, and its error.
sineOfParts, cosineOfParts :: Double -> Double -> Double -> Double
sineOfParts !high !low !doubt =
  let !r = high + low; !z = r * r; !square = high * high
      !series = r * z * (z * sineSeries z - 1.0172526041666666e-05)
   in corrected high (square * high * sixth) (low - low * (z + r * high + square) * sixth) series doubt
  where
    -- Its first 14 bits. The series has the others.
    sixth = 0.166656494140625
cosineOfParts !high !low !doubt =
  let !r = high + low; !z = r * r
   in corrected 1 (high * high * 0.5) (low * (r + high) * (-0.5)) (z * z * cosineSeries z) doubt

-- | @first - second + small + series@, where the first two are exact. The small part errs by less than 2^-61 of the result.
corrected :: Double -> Double -> Double -> Double -> Double -> Double
corrected first second small series doubt =
  let !leading = first - second
   in certain leading ((first - leading) - second + small + series) (errorOf series (abs leading * 4.336808689942018e-19 + doubt))

-- | Taylor's series in the angle's square, from the terms in 1 / 5! and in 1 / 4!.
sineSeries, cosineSeries :: Double -> Double
sineSeries z =
  0.008333333333333333 + z * (
    -0.0001984126984126984 + z * (
    2.7557319223985893e-06 + z * (
    -2.505210838544172e-08 + z * (
    1.6059043836821613e-10 + z * (
    -7.647163731819816e-13 + z * (
    2.8114572543455206e-15 + z * (-8.22063524662433e-18)))))))
cosineSeries z =
  0.041666666666666664 + z * (
    -0.001388888888888889 + z * (
    2.48015873015873e-05 + z * (
    -2.755731922398589e-07 + z * (
    2.08767569878681e-09 + z * (
    -1.1470745597729725e-11 + z * (
    4.779477332387385e-14 + z * (-1.5619206968586225e-16)))))))

-- | The first 42 bits of the logarithm of 2, whose product with an exponent is exact, and the others.
logOfTwoHigh, logOfTwoLow :: Double
logOfTwoHigh = 0.6931471805598903
logOfTwoLow = 5.497923018708371e-14

estimateExponential :: Double -> Double
estimateExponential x = exponentialOfParts x 0 0

-- | Takes an exact part, a much smaller one, and the error of that.
exponentialOfParts :: Double -> Double -> Double -> Double
exponentialOfParts !first !second !doubt
  | abs first < 700 = withNearestWhole ((first + second) * 1.4426950408889634) $ \count k ->
      let !rest = first - k * logOfTwoHigh
          !excess = k * logOfTwoLow - second
          -- This and the first part of 1 / 6 are multiples of 2^-13, so the leading terms are exact.
          !high = (rest - excess + 824633720832) - 824633720832
          !leading = 1 + high * (1 + high * (0.5 + high * 0.1666259765625))
          !series = high * high * high * exponentialSeries high
          !low = (rest - high) - excess
          !growth = low + low * low * (0.5 + low * (0.16666666666666666 + low * 0.041666666666666664))
       in -- All else errs by less than 2^-62.
          certain leading (series + (leading + series) * growth) (errorOf series (doubt + doubt + 2.168404344971009e-19)) * powerOfTwo count
  | otherwise = 0

-- | Taylor's series, from what remains of the term in 1 / 3!.
exponentialSeries :: Double -> Double
exponentialSeries x =
  4.0690104166666664e-05 + x * (
    0.041666666666666664 + x * (
    0.008333333333333333 + x * (
    0.001388888888888889 + x * (
    0.0001984126984126984 + x * (
    2.48015873015873e-05 + x * (
    2.7557319223985893e-06 + x * (
    2.755731922398589e-07 + x * (
    2.505210838544172e-08 + x * (
    2.08767569878681e-09 + x * (
    1.6059043836821613e-10 + x * (
    1.1470745597729725e-11 + x * 7.647163731819816e-13)))))))))))

-- | A leading part, the rest, and a bound on the error.
data Parts = Parts !Double !Double !Double

estimateLogarithm :: Double -> Double
estimateLogarithm x = withLogarithm x certain

-- | The product of the exponent's and the logarithm's leading bits is exact. The rest of it errs by less than 2^-62 of that.
estimatePower :: Double -> Double -> Double
estimatePower !x !y = withLogarithm x $ \leading rest bound ->
  let !high = leadingBits (leading + rest); !factor = leadingBits y; !first = factor * high
   in exponentialOfParts first ((y - factor) * high + y * ((leading - high) + rest)) (abs y * bound + abs first * 2.168404344971009e-19)

-- | Gives the parts of a logarithm to a function, unless the number is special or near an end of the range.
withLogarithm :: Double -> (Double -> Double -> Double -> Double) -> Double
withLogarithm x f = case unpack x of
  -- The second bound is the square root of 2.
  Positive e high _ | abs e < 1000 ->
    case logarithmInParts x (e + oneIf (high > 0xb504f33)) of Parts leading rest bound -> f leading rest bound
  _ -> 0

-- | Takes the nearest power of two. What that leaves, @1 + f@, has the logarithm @2 * atanh s@, where @s = f / (2 + f)@.
logarithmInParts :: Double -> Atom -> Parts
logarithmInParts !x !e =
  let !f = x * powerOfTwo (negate e) - 1; !inverse = 1 / (2 + f); !fHigh = leadingBits f
      !high = leadingBits (f * inverse); !twice = high + high
      !low = ((f - twice) - high * fHigh - high * (f - fHigh)) * inverse
      !s = high + low; !z = s * s; !square = high * high
      !series = s * z * logarithmSeries z
      !small = low * (2 + (z + s * high + square) * twoThirds) + series
      !cubic = square * high * twoThirds; !fraction = twice + cubic
      !k = atomToDouble e; !whole = k * logOfTwoHigh; !leading = whole + fraction
      !rest = lostFrom leading whole fraction + (lostFrom fraction twice cubic + small) + k * logOfTwoLow
   in -- The small part errs by less than 2^-61 of the fraction, and the logarithm of 2 by less than 2^-90 of itself.
      Parts leading rest (errorOf series (abs fraction * 4.336808689942018e-19 + abs k * 8.077935669463161e-28))
  where
    -- Its first 14 bits. The series has the others.
    twoThirds = 0.6666259765625

-- | Taylor's series for @2 * atanh s@ in the square of @s@, from what remains of the cubic term.
logarithmSeries :: Double -> Double
logarithmSeries z =
  4.0690104166666664e-05 + z * (
    0.4 + z * (
    0.2857142857142857 + z * (
    0.2222222222222222 + z * (
    0.18181818181818182 + z * (
    0.15384615384615385 + z * (
    0.13333333333333333 + z * (
    0.11764705882352941 + z * (
    0.10526315789473684 + z * (
    0.09523809523809523 + z * (
    0.08695652173913043 + z * 0.08))))))))))
