{-# LANGUAGE NoImplicitPrelude #-}

-- | Natural numbers of any size, by the classical algorithms (Knuth, The Art of Computer Programming, 4.3.1).
--
-- "Reduceron.Wide" says how many bits a limb has: 15 or 30. Each loop piles its result up backwards
-- and then turns it round, so a long number needs no stack.
module Reduceron.Limbs where

import Reduceron.Base
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Wide

infixr 5 :>

-- Copies of these loops would cost more templates than they save cycles.
{-# NOINLINE turnOnto, fromBackwards, limbsOf, limbsToAtom, bitsInLimbs, compareLimbs, addLimbs, subtractLimbs, carryInto, addMultiple #-}
{-# NOINLINE multiplyLimbs, shiftLimbsLeft, shiftLimbsRight, bitsFrom, anyBitBelow, divideByLimb, divideLimbs #-}
{-# NOINLINE divideSteps, guessLimb, takeMultiple, addBack #-}

-- | The lowest limb comes first, and the last is not 0. Lists called @backwards@ start from the highest, which may be 0.
data Limbs = End | !Atom :> !Limbs

turnOnto :: Limbs -> Limbs -> Limbs
turnOnto End !done = done
turnOnto (x :> xs) !done = turnOnto xs (x :> done)

fromBackwards :: Limbs -> Limbs
fromBackwards (0 :> backwards) = fromBackwards backwards
fromBackwards backwards = turnOnto backwards End

-- | Puts a limb below a number.
pushLimb :: Atom -> Limbs -> Limbs
pushLimb 0 End = End
pushLimb x xs = x :> xs

-- | The limbs of an atom that has no sign.
limbsOf :: Atom -> Limbs
limbsOf n = if n &. limbMask == n then pushLimb n End else n &. limbMask :> limbsOf (n >>>. limbBits)

lowestLimb :: Limbs -> Atom
lowestLimb End = 0
lowestLimb (x :> _) = x

higherLimbs :: Limbs -> Limbs
higherLimbs End = End
higherLimbs (_ :> xs) = xs

-- | The low 32 bits. The low 30 of them are one limb or two, as the machine's limbs have 30 bits or 15.
limbsToAtom :: Limbs -> Atom
limbsToAtom End = 0
limbsToAtom (x :> End) = x
limbsToAtom limbs@(x :> xs) = x |. (if limbBits == 30 then 0 else lowestLimb xs <<. limbBits) |. lowestLimb (fromBit30 limbs) <<. 30

-- | Drops the low 30 bits.
fromBit30 :: Limbs -> Limbs
fromBit30 limbs = higherLimbs (if limbBits == 30 then limbs else higherLimbs limbs)

bitsInLimbs :: Limbs -> Atom
bitsInLimbs limbs = go 0 limbs
  where
    go :: Atom -> Limbs -> Atom
    go !count End = count
    go !count (x :> End) = count + bitLength x
    go !count (_ :> xs) = go (count + limbBits) xs

-- | Has the sign of the difference.
compareLimbs :: Limbs -> Limbs -> Atom
compareLimbs a b = go 0 a b
  where
    go :: Atom -> Limbs -> Limbs -> Atom
    go !sofar End End = sofar
    go _ End _ = -1
    go _ _ End = 1
    go !sofar (x :> xs) (y :> ys) = go (if x == y then sofar else x - y) xs ys

-- | The second number of a subtraction must not be the greater.
addLimbs, subtractLimbs :: Limbs -> Limbs -> Limbs
addLimbs a b = go 0 End a b
  where
    go :: Atom -> Limbs -> Limbs -> Limbs -> Limbs
    go !carry !backwards End ys = carryInto carry backwards ys
    go !carry !backwards (x :> xs) ys = let !part = x + carry in case ys of
      End -> carryInto carry backwards (x :> xs)
      y :> more -> splitSum (part + y) (\high low -> go high (low :> backwards) xs more)
subtractLimbs a b = go 0 End a b
  where
    go :: Atom -> Limbs -> Limbs -> Limbs -> Limbs
    go _ !backwards End _ = fromBackwards backwards
    go !carry !backwards (x :> xs) ys = let !part = x + carry in case ys of
      End -> carryInto carry backwards (x :> xs)
      y :> more -> splitDifference (part - y) (\high low -> go high (low :> backwards) xs more)

-- | These give their last argument a carry and a limb. A branch is quicker than a shift.
splitSum, splitDifference :: Atom -> (Atom -> Atom -> r) -> r
splitSum !total done = if total <= limbMask then done 0 total else let !low = total &. limbMask in done 1 low
splitDifference !total done = if total >= 0 then done 0 total else let !low = total &. limbMask in done (-1) low

-- | Ends a loop: adds its last carry, which may be negative, to the limbs that it did not reach.
carryInto :: Atom -> Limbs -> Limbs -> Limbs
carryInto carry !backwards End = fromBackwards (carry :> backwards)
carryInto 0 !backwards rest = turnOnto backwards rest
carryInto carry !backwards (x :> xs) = let !total = x + carry in carryInto (total >>. limbBits) (total &. limbMask :> backwards) xs

-- | @addMultiple a k b@ is @a + k * b@, where @k@ is a limb.
addMultiple :: Limbs -> Atom -> Limbs -> Limbs
addMultiple a k b = go 0 End a b
  where
    go :: Atom -> Limbs -> Limbs -> Limbs -> Limbs
    go !carry !backwards xs End = carryInto carry backwards xs
    go !carry !backwards End (y :> ys) = multiplyAdd k y 0 carry (\high low -> go high (low :> backwards) End ys)
    go !carry !backwards (x :> xs) (y :> ys) = multiplyAdd k y x carry (\high low -> go high (low :> backwards) xs ys)

-- | Makes one pass over the greater number for each limb of the lesser.
multiplyLimbs :: Limbs -> Limbs -> Limbs
multiplyLimbs (k :> End) b = addMultiple End k b
multiplyLimbs !a (k :> End) = addMultiple End k a
multiplyLimbs a b = if compareLimbs a b < 0 then go End End a b else go End End b a
  where
    go :: Limbs -> Limbs -> Limbs -> Limbs -> Limbs
    go !backwards !upper End _ = carryInto 0 backwards upper
    go !backwards !upper (k :> ks) long =
      let !total = if k == 0 then upper else addMultiple upper k long
       in go (lowestLimb total :> backwards) (higherLimbs total) ks long

shiftLimbsLeft, shiftLimbsRight :: Limbs -> Atom -> Limbs
shiftLimbsLeft !limbs count
  | count >= limbBits = shiftLimbsLeft (pushLimb 0 limbs) (count - limbBits)
  | count == 0 = limbs
  | otherwise = addMultiple End (1 <<. count) limbs
shiftLimbsRight End _ = End
shiftLimbsRight limbs@(_ :> higher) count
  | count >= limbBits = shiftLimbsRight higher (count - limbBits)
  | count == 0 = limbs
  | otherwise = higherLimbs (shiftLimbsLeft limbs (limbBits - count))

-- | The 32 bits from this place up.
bitsFrom :: Atom -> Limbs -> Atom
bitsFrom _ End = 0
bitsFrom place (x :> xs)
  | place >= limbBits = bitsFrom (place - limbBits) xs
  | otherwise = x >>. place |. limbsToAtom xs <<. (limbBits - place)

-- | Whether a shift to the right by this count would drop a 1.
anyBitBelow :: Atom -> Limbs -> Bool
anyBitBelow _ End = False
anyBitBelow count (x :> xs) = if count > limbBits then x /= 0 || anyBitBelow (count - limbBits) xs else x &. (1 <<. count - 1) /= 0

-- | A quotient and a remainder.
data Division = Division !Limbs !Limbs

divideByLimb :: Limbs -> Atom -> Division
divideByLimb n d = case turnOnto n End of
  End -> Division End End
  -- The first limb needs no more than the machine's own divider.
  x :> backwards -> let !q = quotAtom x d in go (x - q * d) (pushLimb q End) backwards
  where
    go :: Atom -> Limbs -> Limbs -> Division
    go !r !quotient End = Division quotient (pushLimb r End)
    go !r !quotient (x :> backwards) = divideTwoLimbs r x d (\q rest -> go rest (pushLimb q quotient) backwards)

-- | Knuth's Algorithm D. Rather than scale both numbers, it guesses each limb from the divisor's top bits: one more than a limb has.
divideLimbs :: Limbs -> Limbs -> Division
divideLimbs _ End = error "divide by zero"
divideLimbs n d@(0 :> _) = withoutZeros End n d
  where
    -- For each low limb of the divisor that is 0, one of the dividend's goes straight to the remainder.
    withoutZeros !backwards (x :> xs) (0 :> ys) = withoutZeros (x :> backwards) xs ys
    withoutZeros _ End _ = Division End n
    withoutZeros !backwards xs ys = case divideLimbs xs ys of Division q r -> Division q (carryInto 0 backwards r)
divideLimbs n (d :> End)
  | d &. (d - 1) == 0 = Division (shiftLimbsRight n (bitLength d - 1)) (pushLimb (lowestLimb n &. (d - 1)) End)
  | otherwise = divideByLimb n d
divideLimbs n d
  | compareLimbs n d < 0 = Division End n
  | otherwise = start (0 :> End) (higherLimbs d) (turnOnto n End)
  where
    start !r (_ :> more) (x :> xs) = start (x :> r) more xs
    start !r _ xs =
      let !backwards = turnOnto d End
          !spare = bitLength (lowestLimb backwards) - 1
          !top = topBits spare (lowestLimb backwards) (lowestLimb (higherLimbs backwards))
          -- Every step reads the divisor. A new copy is on the chip, though the original may be in far memory.
          !divisor = Divisor (turnOnto backwards End) spare top
       in divideSteps divisor End (turnOnto r End) xs

-- | Its limbs, the place of the leading bit in the highest of them, and its 'topBits'.
data Divisor = Divisor !Limbs !Atom !Atom

-- | Two limbs without the low bits of the second.
topBits :: Atom -> Atom -> Atom -> Atom
topBits spare upper lower = upper <<. (limbBits - spare) |. lower >>. spare

-- | Takes the quotient so far, the remainder and the rest of the dividend. Those two are backwards, and the remainder
-- always has as many limbs as the divisor.
divideSteps :: Divisor -> Limbs -> Limbs -> Limbs -> Division
divideSteps !_ !quotient !r End = Division quotient (fromBackwards r)
divideSteps divisor@(Divisor d _ _) !quotient !r (x :> xs) =
  let !guess = guessLimb divisor x r in settle guess (takeMultiple guess 0 End (x :> turnOnto r End) d)
  where
    -- A guess that was too great leaves the top limb negative.
    settle !q window
      | lowestLimb window < 0 = settle (q - 1) (addBack 0 End (turnOnto window End) d)
      | otherwise = divideSteps divisor (pushLimb q quotient) (higherLimbs window) xs

-- | The next limb of the quotient or a little more, from the dividend's next limb and the remainder.
guessLimb :: Divisor -> Atom -> Limbs -> Atom
guessLimb (Divisor _ spare top) !x (first :> second :> rest) =
  let !third = case rest of { End -> x; y :> _ -> y }
   in divideTwoLimbs (topBits spare first second) (topBits spare second third &. limbMask) top const

-- | Takes @k@ times the last number from the one before it, which has one more limb. Gives the difference backwards.
takeMultiple :: Atom -> Atom -> Limbs -> Limbs -> Limbs -> Limbs
takeMultiple !k !borrow !backwards (x :> xs) (y :> ys) =
  multiplySubtract k y x borrow (\high low -> takeMultiple k high (low :> backwards) xs ys)
takeMultiple _ !borrow !backwards xs _ = lowestLimb xs - borrow :> backwards

-- | As 'takeMultiple' would with a @k@ of -1.
addBack :: Atom -> Limbs -> Limbs -> Limbs -> Limbs
addBack !carry !backwards (x :> xs) (y :> ys) = splitSum (x + carry + y) (\high low -> addBack high (low :> backwards) xs ys)
addBack !carry !backwards xs _ = lowestLimb xs + carry :> backwards
