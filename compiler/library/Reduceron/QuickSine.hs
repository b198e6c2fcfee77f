{-# LANGUAGE NoImplicitPrelude #-}

-- | A short cut to the sine and cosine, in Doubles. It finds a leading part exactly, and the rest with a bound on its
-- error. If both ends of that range round alike, that is what "Reduceron.Elementary" would give too, and otherwise it
-- is left to do so (Ziv, "Fast evaluation of elementary mathematical functions with correctly rounded last bit", 1991).
module Reduceron.QuickSine (quickSineOr) where

import Reduceron.Base
import Reduceron.Double
import Reduceron.Int
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Wide

{-# NOINLINE estimate, sineOfParts, cosineOfParts, certain #-}

-- | The sine of an angle plus 0 or 1 right angles. It calls its last argument when it cannot be sure.
quickSineOr :: Atom -> Double -> (Double -> Double) -> Double
quickSineOr turns x slowly
  | hasQuickDoubles, y <- estimate turns x, y /= 0 = y
  | otherwise = slowly x

-- | Each of these estimates is 0 if it is not sure.
estimate :: Atom -> Double -> Double
estimate !turns !x
  | abs x < 0.015625 = if turns == 0 then smallSine x else smallCosine x
  | abs x < 1000000 =
      let !k = toMultipleOfOne (x * 0.6366197723675814)
          -- The first part of pi / 2 has 33 bits, so this product and this difference are exact.
          !rest = x - k * 1.5707963267341256
          !excess = k * 6.077100506506192e-11
          !high = leadingBits (rest - excess)
          !low = (rest - high) - excess
          !doubt = abs k * 5.169878828456423e-26
          !quadrant = lowWord (truncate k) + turns
          !size = if quadrant &. 1 == 0 then sineOfParts high low doubt else cosineOfParts high low doubt
       in if quadrant &. 2 == 0 then size else negate size
  | otherwise = 0

-- | From 2^52 up, a Double has no fraction.
toMultipleOfOne :: Double -> Double
toMultipleOfOne x = (x + 6755399441055744) - 6755399441055744

-- | Rounds to 13 bits, by Veltkamp's splitting.
leadingBits :: Double -> Double
leadingBits x = let !scaled = x * 1099511627777 in scaled - (scaled - x)

-- | Takes the leading part, the rest, the series that the rest includes, and any further error. A series is good to 16
-- roundings, or 2^-49 of itself.
certain :: Double -> Double -> Double -> Double -> Double
certain !leading !rest !series !doubt =
  let !bound = abs series * 1.7763568394002505e-15 + doubt; !least = leading + (rest - bound)
   in if least == leading + (rest + bound) then least else 0

-- The further error here is only that of the slow method: 2^-70 of the result.
smallSine, smallCosine :: Double -> Double
smallSine x =
  let !z = x * x; !series = x * z * (-0.16666666666666666 + z * (0.008333333333333333 + z * (-0.0001984126984126984 + z * (2.7557319223985893e-06))))
   in certain x series series (abs x * 8.470329472543003e-22)
smallCosine x =
  let !z = x * x; !series = z * (-0.5 + z * (0.041666666666666664 + z * (-0.001388888888888889 + z * (2.48015873015873e-05))))
   in certain 1 series series 8.470329472543003e-22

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
   in certain leading ((first - leading) - second + small + series) series (abs leading * 4.336808689942018e-19 + doubt)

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
