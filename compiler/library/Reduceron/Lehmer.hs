{-# LANGUAGE NoImplicitPrelude #-}

-- | The greatest common divisor of long numbers, by Lehmer's method (Knuth, The Art of Computer Programming, 4.5.2).
-- It takes several of Euclid's steps on the leading 30 bits alone, and then applies them all to the whole numbers.
module Reduceron.Lehmer (commonDivisorOfAtoms, commonDivisorOfLimbs) where

import Reduceron.Base
import Reduceron.Limbs
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Wide

-- Copies of these loops would cost more templates than they save cycles.
{-# NOINLINE commonDivisorOfLimbs, lowZeros, ofOrdered, crossDifference #-}

-- | It may be negative, if either number is.
commonDivisorOfAtoms :: Atom -> Atom -> Atom
commonDivisorOfAtoms !a b = if b == 0 then a else commonDivisorOfAtoms b (remAtom a b)

-- | Factors of two come out first, since shifts are all that they need.
commonDivisorOfLimbs :: Limbs -> Limbs -> Limbs
commonDivisorOfLimbs End b = b
commonDivisorOfLimbs a End = a
commonDivisorOfLimbs a b =
  let !i = lowZeros 0 a; !j = lowZeros 0 b; !x = shiftLimbsRight a i; !y = shiftLimbsRight b j
   in shiftLimbsLeft (if compareLimbs x y < 0 then ofOrdered y x else ofOrdered x y) (min i j)

-- | Adds the zeros below the lowest 1 to a count.
lowZeros :: Atom -> Limbs -> Atom
lowZeros !count (0 :> xs) = lowZeros (count + limbBits) xs
lowZeros !count limbs = let !x = lowestLimb limbs in count + bitLength (xorAtom x (x - 1)) - 1

-- | The second number must not be the greater.
ofOrdered :: Limbs -> Limbs -> Limbs
ofOrdered !a End = a
ofOrdered _ one@(1 :> End) = one
ofOrdered a b
  | place <= 0 = limbsOf (commonDivisorOfAtoms (limbsToAtom a) (limbsToAtom b))
  | otherwise = case leadingSteps (bitsFrom place a) (bitsFrom place b) of
      Steps _ _ _ 0 _ -> case divideLimbs a b of Division _ r -> ofOrdered b r
      Steps isOdd p q r s
        | isOdd -> both (crossDifference p b q a) (crossDifference s a r b)
        | otherwise -> both (crossDifference p a q b) (crossDifference s b r a)
  where
    place = bitsInLimbs a - 30
    both !x !y = ofOrdered x y

-- | Whether their count is odd, and the sizes of the factors that give the next two numbers. Each is below 2^15.
data Steps = Steps !Bool !Atom !Atom !Atom !Atom

-- | Goes on while the quotient is sure to be that of the whole numbers (Jebelean, "Improving the multiprecision
-- Euclidean algorithm", 1993).
leadingSteps :: Atom -> Atom -> Steps
leadingSteps a b = go False a b 1 0 0 1
  where
    go :: Bool -> Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> Steps
    go !isOdd !x !y !p !q !r !s
      | y /= r, !k <- quotAtom (x + p - 1) (y - r), !rest <- x - k * y, !next <- q + k * s, next <= rest =
          go (not isOdd) y rest s r next (p + k * r)
      | otherwise = Steps isOdd p q r s

-- | @j * a - k * b@, where @j@ and @k@ are limbs. It must be neither negative nor longer than both numbers.
crossDifference :: Atom -> Limbs -> Atom -> Limbs -> Limbs
crossDifference !j !a !k !b = go 0 0 End a b
  where
    go :: Atom -> Atom -> Limbs -> Limbs -> Limbs -> Limbs
    go _ _ !backwards End End = fromBackwards backwards
    go !carry !borrow !backwards xs ys =
      multiplyAdd j (lowestLimb xs) 0 carry $ \nextCarry part ->
        multiplySubtract k (lowestLimb ys) part borrow $ \nextBorrow limb ->
          go nextCarry nextBorrow (limb :> backwards) (higherLimbs xs) (higherLimbs ys)
