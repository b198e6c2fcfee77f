{-# LANGUAGE NoImplicitPrelude #-}

-- | Double and the limbs of an Integer, on a machine with no wide unit. The compiler puts "Reduceron.WideUnit" in its
-- place on others.
module Reduceron.Wide where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Double
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim

-- | Whether a few dozen operations on Doubles are short enough to be worth their templates as a short cut.
hasQuickDoubles :: Bool
hasQuickDoubles = False

newtype Double = Double Unpacked

pack :: Unpacked -> Double
pack x = Double x

unpack :: Double -> Unpacked
unpack (Double x) = x

doubleFromBits :: Atom -> Atom -> Double
doubleFromBits high low = Double (unpackBits high low)

-- | The low word of a normal number's IEEE bits.
lowBitsOf :: Double -> Atom
lowBitsOf (Double x) = onFinite x 0 (\_ _ high low -> high <<. 25 |. low >>. 3)

atomToDouble :: Atom -> Double
atomToDouble a = Double (roundInt rounded (unsafeCoerce a))

addDoubles, subtractDoubles, multiplyDoubles, divideDoubles :: Double -> Double -> Double
addDoubles (Double a) (Double b) = Double (addUnpacked a b)
subtractDoubles (Double a) (Double b) = Double (subtractUnpacked a b)
multiplyDoubles (Double a) (Double b) = Double (multiplyUnpacked a b)
divideDoubles (Double a) (Double b) = Double (divideUnpacked a b)

negateDouble, absDouble, sqrtDouble :: Double -> Double
negateDouble (Double x) = Double (negateUnpacked x)
absDouble (Double x) = Double (absUnpacked x)
sqrtDouble (Double x) = Double (sqrtUnpacked x)

-- | Is -1, 0 or 1 as the difference is, or 2 if either is not a number.
compareDoubles :: Double -> Double -> Atom
compareDoubles (Double a) (Double b) = compareUnpacked a b

-- | With 15 bits in a limb, a product and its carries fit an atom.
limbBits, limbMask :: Atom
limbBits = 15
limbMask = 0x7fff

-- | The greatest power of ten that is a limb, and its zeros.
decimalLimb, decimalLimbZeros :: Atom
decimalLimb = 10000
decimalLimbZeros = 4

-- | Gives its last argument the carry and the limb of @k * y + x + carry@.
multiplyAdd :: Atom -> Atom -> Atom -> Atom -> (Atom -> Atom -> r) -> r
multiplyAdd k y x carry done = let !total = k * y + x + carry; !high = total >>. limbBits; !low = total &. limbMask in done high low

-- | Gives its last argument the borrow and the limb of @x - k * y - borrow@.
multiplySubtract :: Atom -> Atom -> Atom -> Atom -> (Atom -> Atom -> r) -> r
multiplySubtract k y x borrow done =
  let !total = k * y + (borrow - x) + limbMask; !high = total >>. limbBits; !low = xorAtom limbMask (total &. limbMask) in done high low

-- | Divides two limbs, and gives its last argument the quotient and the remainder. The high limb and the divisor may
-- have one bit more. A quotient that is no limb becomes the greatest, and then the remainder means nothing.
divideTwoLimbs :: Atom -> Atom -> Atom -> (Atom -> Atom -> r) -> r
divideTwoLimbs high low d done = let !n = high <<. limbBits + low; !q = min limbMask (quotAtom n d) in done q (n - q * d)

-- | The high word of an unsigned product, from the products of 16-bit halves.
highProduct :: Atom -> Atom -> Atom
highProduct a b = a1 * b1 + middle >>>. 16 + (a0 * b1 + middle &. 0xffff) >>>. 16
  where
    !a0 = a &. 0xffff
    !a1 = a >>>. 16
    !b0 = b &. 0xffff
    !b1 = b >>>. 16
    !middle = a1 * b0 + (a0 * b0) >>>. 16
