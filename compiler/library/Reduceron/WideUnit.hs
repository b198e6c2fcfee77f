{-# LANGUAGE NoImplicitPrelude #-}

-- | "Reduceron.Wide" for a machine with a wide unit, where a Double is its IEEE bits and a limb has 30.
module Reduceron.WideUnit
  ( hasQuickDoubles, Double, pack, unpack, doubleFromBits, lowBitsOf, atomToDouble
  , addDoubles, subtractDoubles, multiplyDoubles, divideDoubles, negateDouble, absDouble, sqrtDouble, compareDoubles
  , limbBits, limbMask, decimalLimb, decimalLimbZeros, multiplyAdd, multiplySubtract, divideTwoLimbs, highProduct
  ) where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim

{-# NOINLINE pack, unpack #-}

-- Each gives one word of a result. The unit runs once for the two.
foreign import prim "high +" sumHigh :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low +" sumLow :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high -" differenceHigh :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low -" differenceLow :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high *" productHigh :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low *" productLow :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high /" quotientHigh :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low /" quotientLow :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high sqrt" rootHigh :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low sqrt" rootLow :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high compare" order :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high limb *+" carryOfProduct :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low limb *+" limbOfProduct :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "high limb /" quotientOfLimbs :: Atom -> Atom -> Atom -> Atom -> Atom
foreign import prim "low limb /" remainderOfLimbs :: Atom -> Atom -> Atom -> Atom -> Atom

hasQuickDoubles :: Bool
hasQuickDoubles = True

-- | The high word and the low word.
data Double = Double !Atom !Atom

pack :: Unpacked -> Double
pack (Zero sign) = Double (sign <<. 31) 0
pack (Infinite sign) = Double (sign <<. 31 |. 0x7ff00000) 0
pack x = onFinite x (Double 0x7ff80000 0) $ \sign e high low ->
  -- A leading bit that is still in its place adds the last 1 to the exponent's field.
  let withField field h l = Double (sign <<. 31 |. (field <<. 20 + h >>. 7)) (h <<. 25 |. l >>. 3)
   in if e < -1022 then shiftSticky (-1022 - e) high low (withField 0) else withField (e + 1022) high low

unpack :: Double -> Unpacked
unpack (Double high low) = unpackBits high low

doubleFromBits :: Atom -> Atom -> Double
doubleFromBits high low = Double high low

lowBitsOf :: Double -> Atom
lowBitsOf (Double _ low) = low

-- | The low word of a number just above 2^52 counts in ones.
atomToDouble :: Atom -> Double
atomToDouble a = subtractDoubles (Double 0x43300000 (xorAtom a 0x80000000)) (Double 0x43300000 0x80000000)

addDoubles, subtractDoubles, multiplyDoubles, divideDoubles :: Double -> Double -> Double
addDoubles (Double a b) (Double c d) = Double (sumHigh a b c d) (sumLow a b c d)
subtractDoubles (Double a b) (Double c d) = Double (differenceHigh a b c d) (differenceLow a b c d)
multiplyDoubles (Double a b) (Double c d) = Double (productHigh a b c d) (productLow a b c d)
divideDoubles (Double a b) (Double c d) = Double (quotientHigh a b c d) (quotientLow a b c d)

negateDouble, absDouble, sqrtDouble :: Double -> Double
negateDouble (Double high low) = Double (xorAtom high 0x80000000) low
absDouble (Double high low) = Double (high &. 0x7fffffff) low
sqrtDouble (Double high low) = Double (rootHigh high low 0 0) (rootLow high low 0 0)

compareDoubles :: Double -> Double -> Atom
compareDoubles (Double a b) (Double c d) = order a b c d

limbBits, limbMask, decimalLimb, decimalLimbZeros :: Atom
limbBits = 30
limbMask = 0x3fffffff
decimalLimb = 1000000000
decimalLimbZeros = 9

multiplyAdd, multiplySubtract :: Atom -> Atom -> Atom -> Atom -> (Atom -> Atom -> r) -> r
multiplyAdd k y x carry done = let !high = carryOfProduct k y x carry; !low = limbOfProduct k y x carry in done high low
-- Adding to a number's complement subtracts from the number.
multiplySubtract k y x borrow done = multiplyAdd k y (xorAtom limbMask x) borrow (\high low -> let !limb = xorAtom limbMask low in done high limb)

divideTwoLimbs :: Atom -> Atom -> Atom -> (Atom -> Atom -> r) -> r
divideTwoLimbs high low d done = let !q = quotientOfLimbs high low d 0; !r = remainderOfLimbs high low d 0 in done q r

-- A carry leaves out 30 bits, so the high word is the carry of a quarter of the product.
highProduct :: Atom -> Atom -> Atom
highProduct a b
  | b >= 0 && b <= limbMask = carryOfProduct a b 0 0 >>>. 2
  | otherwise = carryOfProduct a (b >>>. 2) (carryOfProduct a ((b &. 3) <<. 28) 0 0) 0
