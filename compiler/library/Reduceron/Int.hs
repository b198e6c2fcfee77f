{-# LANGUAGE NoImplicitPrelude #-}

-- | The 64-bit Int. One that does not fit an atom is a pair of them.
module Reduceron.Int where

import Reduceron.Base
import Reduceron.Enum
import Reduceron.Integer
import Reduceron.Ix
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Small
import Reduceron.Wide

-- One copy of each slow path is enough.
{-# NOINLINE addLarge, subtractLarge, multiplyLarge, compareLarge, quotRemLarge, quotRemUnsigned, fromWords, negateIf, shiftWordsLeft #-}
{-# NOINLINE addWords, subtractWords, multiplyWords, compareWords, divideWords, quotRemSigned #-}

-- | The high word and the low word.
data Int = LargeInt !Atom !Atom

highWord, lowWord, lowWordLarge :: Int -> Atom
highWord n = withWords n (\high _ -> high)
lowWord n = sameOr n lowWordLarge
lowWordLarge n = case n of { LargeInt _ low -> low; _ -> payload n }

onWords :: Int -> Int -> (Atom -> Atom -> Atom -> Atom -> r) -> r
onWords a b f = withWords a (\h l -> withWords b (f h l))

withWords :: Int -> (Atom -> Atom -> r) -> r
withWords n f = case n of
  LargeInt high low -> f high low
  _ -> let !low = payload n; !high = if isLarge n then -1 - signWord low else signWord low in f high low

fromWords :: Atom -> Atom -> Int
fromWords high low = if high == signWord low then small low else LargeInt high low

-- | Copies the sign into every bit. A branch is quicker than a shift.
signWord :: Atom -> Atom
signWord a = if a < 0 then -1 else 0

-- | The nearest atom.
saturate, saturateLarge :: Int -> Atom
saturate n = sameOr n saturateLarge
saturateLarge n = if isLarge n then xorAtom (highWord n >>. 31) 0x7fffffff else atom n

shiftWordsLeft, shiftWordsRight :: Int -> Atom -> Int
shiftWordsLeft a count = withWords a $ \high low ->
  if count < 32 then fromWords (high <<. count |. low >>>. (32 - count)) (low <<. count) else fromWords (low <<. (count - 32)) 0
shiftWordsRight a count = withWords a $ \high low ->
  if count < 32 then fromWords (high >>. count) (high <<. (32 - count) |. low >>>. count) else small (high >>. (count - 32))

shiftCount :: Int -> Atom
shiftCount n = if saturate n < 0 then error "arithmetic overflow: a shift's count is negative" else saturate n

instance Small Int where
  addLarge a b = onWords a b addWords
  subtractLarge a b = onWords a b subtractWords
  multiplyLarge a b = if isProductSmall a b then small (atom a * atom b) else onWords a b multiplyWords
  compareLarge a b = onWords a b compareWords
  quotRemLarge a b = onWords a b (\h l h' l' -> if h |. h' >= 0 then divideWords h l h' l' else quotRemSigned a b)

quotRemSigned :: Int -> Int -> (Int, Int)
quotRemSigned a b = case quotRemUnsigned (negateIf a a) (negateIf b b) of
  (q, r) -> let !rest = negateIf a r in (signed q, rest)
  where
    signed q
      | xorAtom (highWord a) (highWord b) < 0 = 0 -! q
      | otherwise = if highWord q < 0 then error "arithmetic overflow" else q

-- | These take the high and the low word of each number.
addWords, subtractWords, multiplyWords :: Atom -> Atom -> Atom -> Atom -> Int
addWords !h !l !h' !l' = if below (l + l') l then fromWords (h + h' + 1) (l + l') else fromWords (h + h') (l + l')
subtractWords !h !l !h' !l' = if below l l' then fromWords (h - h' - 1) (l - l') else fromWords (h - h') (l - l')
multiplyWords !h !l !h' !l' = fromWords (highProduct l l' + h * l' + l * h') (l * l')

compareWords :: Atom -> Atom -> Atom -> Atom -> Atom
compareWords !h !l !h' !l' = if (if h == h' then below l l' else h < h') then -1 else oneIf (h /= h' || l /= l')

-- | Negates the second number if the first is negative. The least Int stays as it is, which is right for an unsigned reader.
negateIf :: Int -> Int -> Int
negateIf sign n = if highWord sign < 0 then 0 -! n else n

quotRemUnsigned :: Int -> Int -> (Int, Int)
quotRemUnsigned n d = onWords n d divideWords

-- | Restoring division, a bit at a time. The dividend shifts left into the remainder, and the quotient follows it in.
-- Powers of two need only shifts, and the wide unit can take the last 30 steps.
divideWords :: Atom -> Atom -> Atom -> Atom -> (Int, Int)
divideWords nHigh nLow dHigh dLow
  | dHigh |. dLow == 0 = error "divide by zero"
  | dHigh |. (dLow &. (dLow - 1)) == 0 =
      let !count = bitLength (dLow - 1)
       in both (fromWords (nHigh >>>. count) (nHigh <<. (32 - count) |. nLow >>>. count)) (small (nLow &. (dLow - 1)))
  | dHigh == 0 && dLow |. nHigh >= 0 = let !top = quotAtom nHigh dLow in narrow top 32 (nHigh - top * dLow) nLow
  | dLow == 0 && dHigh |. nHigh >= 0 = let !q = quotAtom nHigh dHigh in both (small q) (fromWords (nHigh - q * dHigh) nLow)
  | dHigh /= 0 || below nHigh dLow = wide 32 0 nHigh nLow 0
  | otherwise = wide 64 0 0 nHigh nLow
  where
    shiftIn high low = high + high - signWord low
    both !q !r = (q, r)

    -- After two steps, the 30 bits that remain are one limb of the wide unit, which divides them at once.
    narrow :: Atom -> Atom -> Atom -> Atom -> (Int, Int)
    narrow !top !steps !r !q
      | limbBits == 30 && steps == 30 = divideTwoLimbs r (q >>>. 2) dLow (\low rest -> both (fromWords top (q <<. 30 |. low)) (small rest))
      | steps == 0 = both (fromWords top q) (small r)
      | otherwise =
          let !less = (if q < 0 then r + 1 else r) + r - dLow
           in if less < 0 then narrow top (steps - 1) (less + dLow) (q + q) else narrow top (steps - 1) less (q + q + 1)

    wide :: Atom -> Atom -> Atom -> Atom -> Atom -> (Int, Int)
    wide !steps !rHigh !rLow !qHigh !qLow
      | steps == 0 = (fromWords qHigh qLow, fromWords rHigh rLow)
      | otherwise =
          let !high = shiftIn rHigh rLow; !low = shiftIn rLow qHigh; !q = shiftIn qHigh qLow
           in if (if high == dHigh then below low dLow else below high dHigh)
                then wide (steps - 1) high low q (qLow + qLow)
                else wide (steps - 1) (high - dHigh - oneIf (below low dLow)) (low - dLow) q (qLow + qLow + 1)

instance Eq Int where
  a == b = equalOr a b compareLarge

instance Ord Int where
  compare a b = compareSmall a b
  a < b = lessOr a b compareLarge
  a <= b = atMostOr a b compareLarge
  a > b = a `seq` b < a
  a >= b = a `seq` b <= a

instance Num Int where
  a + b = addOr a b addLarge
  a - b = subtractOr a b subtractLarge
  a * b = multiplyOr a b multiplyLarge
  abs n = absSmall n
  signum n = signumSmall n
  fromInteger n = sameOr n truncateToInt
  fromInt n = n

instance Real Int where
  toRational n = toInteger n :% 1
  toFractional n = fromInt n

instance Integral Int where
  quot a b = quotOr a b quotLarge
  rem a b = remOr a b remLarge
  div a b = divOr a b divLarge
  mod a b = modOr a b modLarge
  quotRem a b = quotRemSmall a b
  divMod a b = divModSmall a b
  toInteger n = sameOr n widenToInteger
  toNum n = fromInt n
  isEven n = lowWord n &. 1 == 0
  halve n = shiftRightOr n 1 shiftWordsRight

instance Bounded Int where
  minBound = LargeInt 0x80000000 0
  maxBound = LargeInt 0x7fffffff 0xffffffff

instance Enum Int where
  succ n = if isLarge n && n == maxBound then error "Prelude.Enum.succ{Int}: tried to take `succ' of maxBound" else n + 1
  pred n = if isLarge n && n == minBound then error "Prelude.Enum.pred{Int}: tried to take `pred' of minBound" else n - 1
  toEnum n = n
  fromEnum n = n
  enumFrom a = wholeFromTo a maxBound
  enumFromTo a limit = wholeFromTo a limit
  enumFromThen a b = enumFromThenWithin minBound maxBound a b
  enumFromThenTo a b limit = wholeFromThenTo a b limit

instance Ix Int where
  range (low, high) = enumFromTo low high
  index bounds i = wholeIndex bounds i
  inRange bounds i = isBetween bounds i
