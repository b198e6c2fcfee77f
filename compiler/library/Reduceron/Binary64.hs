{-# LANGUAGE NoImplicitPrelude #-}

-- | IEEE 754 arithmetic on atoms, rounding to the nearest and ties to even.
--
-- A number is kept unpacked, and normalised even when it is subnormal. Its significand has 56 bits in two halves
-- of 28. The lowest three are 0 in a finished number, and are the guard, round and sticky bits on the way to one.
module Reduceron.Binary64 where

import Reduceron.Base
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim

-- Each of these is far longer than a call.
{-# NOINLINE normalise, rounded, roundOff, compareUnpacked, addUnpacked, subtractUnpacked, addSizes, subtractSizes, addSpecial #-}
{-# NOINLINE multiplyUnpacked, multiplySignificands, divideUnpacked, sqrtUnpacked, withSign #-}

-- | A sign is 1 for a negative number, or else 0. That of a finite number is in its constructor, so that it fits one node.
data Unpacked
  = -- | The exponent of the leading bit, and the significand's halves.
    Positive !Atom !Atom !Atom
  | Negative !Atom !Atom !Atom
  | Zero !Atom
  | Infinite !Atom
  | NotANumber

finite :: Atom -> Atom -> Atom -> Atom -> Unpacked
finite sign e high low = if sign == 0 then Positive e high low else Negative e high low

-- | Gives a function what 'finite' was given. For a zero, an infinity or a NaN, it is its second argument.
onFinite :: Unpacked -> r -> (Atom -> Atom -> Atom -> Atom -> r) -> r
onFinite (Positive e high low) _ f = f 0 e high low
onFinite (Negative e high low) _ f = f 1 e high low
onFinite _ special _ = special

halfMask, leadingBit :: Atom
halfMask = 0xfffffff
leadingBit = 0x8000000

unpackBits :: Atom -> Atom -> Unpacked
unpackBits upper lower
  | field == 0x7ff = if high |. low == 0 then Infinite sign else NotANumber
  | field == 0 = normalise sign (-1022) high low
  | otherwise = finite sign (field - 1023) (high + leadingBit) low
  where
    !sign = upper >>>. 31
    !field = upper >>. 20 &. 0x7ff
    !high = (upper &. 0xfffff) <<. 7 |. lower >>>. 25
    !low = lower <<. 3 &. halfMask

-- | Shifts a significand to the right. The lowest bit remembers whether any 1 was lost.
shiftSticky :: Atom -> Atom -> Atom -> (Atom -> Atom -> r) -> r
shiftSticky !count !high !low done
  | count > 28 = shiftSticky (min 28 (count - 28)) 0 (high |. oneIf (low /= 0)) done
  | low == 0 = let !newHigh = high >>. count; !newLow = high <<. (28 - count) &. halfMask in done newHigh newLow
  | otherwise =
      let !up = 28 - count
          !newHigh = high >>. count
          !newLow = high <<. up &. halfMask |. low >>. count |. oneIf (low <<. up &. halfMask /= 0)
       in done newHigh newLow

-- | Finishes a number whose leading bit may be anywhere in its significand, or one place above.
normalise :: Atom -> Atom -> Atom -> Atom -> Unpacked
normalise !sign !e !high !low
  | high > halfMask = rounded sign (e + 1) (high >>. 1) (lowHalved |. (if high &. 1 == 0 then 0 else leadingBit))
  | high >= leadingBit = rounded sign e high low
  | high >= 0x1000000 =
      if low < leadingBit then normalise sign (e - 1) (high + high) (low + low) else normalise sign (e - 1) (high + high + 1) ((low + low) &. halfMask)
  | high == 0 = if low == 0 then Zero sign else normalise sign (e - 28) low 0
  | otherwise = let !count = 28 - bitLength high in rounded sign (e - count) (high <<. count |. low >>. (28 - count)) (low <<. count &. halfMask)
  where
    lowHalved = if low == 0 then 0 else low >>. 1 |. low &. 1

-- | Finishes a number whose leading bit is in its place.
rounded :: Atom -> Atom -> Atom -> Atom -> Unpacked
rounded !sign !e !high !low
  | e < -1022 || e > 1023 = if e < 0 then roundOff (-1019 - e) 1023 sign e high low else Infinite sign
  | low &. 15 == 4 = finite sign e high (low - 4)
  | low < 0xffffffc = finite sign e high ((low + 4) &. (-8))
  | high < halfMask = finite sign e (high + 1) 0
  | otherwise = rounded sign (e + 1) leadingBit 0

-- | Rounds away so many low bits, which must be three or more, in a format with this greatest exponent.
roundOff :: Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> Unpacked
roundOff count greatest sign e high low = shiftSticky (count - 3) high low finish
  where
    finish h l =
      let !up = (l + 3 + l >>. 3 &. 1) &. (-8)
       in exact (e + count - 3) (h + up >>. 28) (up &. halfMask)
    exact !power !h !l
      | h |. l == 0 = Zero sign
      | h > halfMask = exact (power + 1) leadingBit 0
      | h == 0 = exact (power - 28) l 0
      | h < leadingBit = let !k = 28 - bitLength h in exact (power - k) (h <<. k |. l >>. (28 - k)) (l <<. k &. halfMask)
      | otherwise = if power > greatest then Infinite sign else finite sign power h l

-- Every binary32 number is a binary64 number too.

roundedSingle :: Atom -> Atom -> Atom -> Atom -> Unpacked
roundedSingle sign e high low = roundOff (max 32 (-94 - e)) 127 sign e high low

roundToSingle :: Unpacked -> Unpacked
roundToSingle x = onFinite x x roundedSingle

unpackSingleBits :: Atom -> Unpacked
unpackSingleBits bits
  | field == 0xff = if high == 0 then Infinite sign else NotANumber
  | field == 0 = normalise sign (-126) high 0
  | otherwise = finite sign (field - 127) (high + leadingBit) 0
  where
    !sign = bits >>>. 31
    !field = bits >>. 23 &. 0xff
    !high = (bits &. 0x7fffff) <<. 4

negateUnpacked, absUnpacked :: Unpacked -> Unpacked
negateUnpacked x = withSign (1 - signOf x) x
absUnpacked x = withSign 0 x

signOf :: Unpacked -> Atom
signOf (Positive _ _ _) = 0
signOf (Negative _ _ _) = 1
signOf (Zero sign) = sign
signOf (Infinite sign) = sign
signOf NotANumber = 1

withSign :: Atom -> Unpacked -> Unpacked
withSign sign (Positive e high low) = finite sign e high low
withSign sign (Negative e high low) = finite sign e high low
withSign sign (Zero _) = Zero sign
withSign sign (Infinite _) = Infinite sign
withSign _ NotANumber = NotANumber

-- | Is -1, 0 or 1 as the difference is, or 2 if either is not a number.
compareUnpacked :: Unpacked -> Unpacked -> Atom
compareUnpacked (Positive e h l) (Positive e' h' l') = compareSizes e h l e' h' l'
compareUnpacked (Negative e h l) (Negative e' h' l') = compareSizes e' h' l' e h l
compareUnpacked NotANumber !_ = 2
compareUnpacked _ NotANumber = 2
compareUnpacked a b = signum (rank a - rank b)
  where
    rank :: Unpacked -> Atom
    rank (Zero _) = 0
    rank (Infinite sign) = 2 - 4 * sign
    rank x = 1 - 2 * signOf x

compareSizes :: Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> Atom
compareSizes e h l e' h' l' = by e e' (by h h' (by l l' 0))
  where
    by :: Atom -> Atom -> Atom -> Atom
    by x y ifEqual = if x > y then 1 else if x < y then -1 else ifEqual

addUnpacked, subtractUnpacked, addSpecial :: Unpacked -> Unpacked -> Unpacked
addUnpacked (Positive e h l) (Positive e' h' l') = addSizes 0 e h l e' h' l'
addUnpacked (Positive e h l) (Negative e' h' l') = subtractSizes 0 e h l e' h' l'
addUnpacked (Negative e h l) (Positive e' h' l') = subtractSizes 1 e h l e' h' l'
addUnpacked (Negative e h l) (Negative e' h' l') = addSizes 1 e h l e' h' l'
addUnpacked a b = addSpecial a b
subtractUnpacked (Positive e h l) (Positive e' h' l') = subtractSizes 0 e h l e' h' l'
subtractUnpacked (Positive e h l) (Negative e' h' l') = addSizes 0 e h l e' h' l'
subtractUnpacked (Negative e h l) (Positive e' h' l') = addSizes 1 e h l e' h' l'
subtractUnpacked (Negative e h l) (Negative e' h' l') = subtractSizes 1 e h l e' h' l'
subtractUnpacked a b = addSpecial a (negateUnpacked b)
addSpecial (Zero s) (Zero s') = Zero (s &. s')
addSpecial (Infinite s) (Infinite s') | s /= s' = NotANumber
addSpecial _ NotANumber = NotANumber
addSpecial (Zero _) b = b
addSpecial NotANumber _ = NotANumber
addSpecial _ b@(Infinite _) = b
addSpecial a _ = a

-- | These take the first number's sign, and then the sizes of both.
addSizes, subtractSizes :: Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> Unpacked
addSizes !sign !e !h !l !e' !h' !l'
  | e > e' = shiftSticky (e - e') h' l' add
  | e < e' = addSizes sign e' h' l' e h l
  | otherwise = add h' l'
  where
    add high low = let !total = l + low in if total <= halfMask then normalise sign e (h + high) total else normalise sign e (h + high + 1) (total &. halfMask)
subtractSizes !sign !e !h !l !e' !h' !l'
  | e > e' = shiftSticky (e - e') h' l' subtract
  | e < e' || h < h' || h == h' && l < l' = subtractSizes (1 - sign) e' h' l' e h l
  | h == h' && l == l' = Zero 0
  | otherwise = subtract h' l'
  where
    subtract high low = if low <= l then normalise sign e (h - high) (l - low) else normalise sign e (h - high - 1) ((l - low) &. halfMask)

data Significand = Significand !Atom !Atom

multiplyUnpacked, multiplySpecial :: Unpacked -> Unpacked -> Unpacked
multiplyUnpacked a b = onBoth a b multiplySpecial $ \sign e h l e' h' l' ->
  let !power = e + e' + 1 in case multiplySignificands h l h' l' of Significand high low -> normalise sign power high low
multiplySpecial a !b = withSign (xorAtom (signOf a) (signOf b)) (special a b)
  where
    special x@(Zero _) (Zero _) = x
    special x@(Infinite _) (Infinite _) = x
    special x y = onFinite x (onFinite y NotANumber (\_ _ _ _ -> x)) (\_ _ _ _ -> y)

-- | Gives its last argument the sign of the product of two finite numbers, and their sizes.
onBoth :: Unpacked -> Unpacked -> (Unpacked -> Unpacked -> r) -> (Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> Atom -> r) -> r
onBoth (Positive e h l) (Positive e' h' l') _ f = f 0 e h l e' h' l'
onBoth (Positive e h l) (Negative e' h' l') _ f = f 1 e h l e' h' l'
onBoth (Negative e h l) (Positive e' h' l') _ f = f 1 e h l e' h' l'
onBoth (Negative e h l) (Negative e' h' l') _ f = f 0 e h l e' h' l'
onBoth a b special _ = special a b

-- | The top 56 bits of the product, by long multiplication in pieces of 14 bits.
multiplySignificands :: Atom -> Atom -> Atom -> Atom -> Significand
multiplySignificands !h !l !h' !l'
  | l' == 0 =
      let !b3 = h' >>. 14; !b2 = h' &. 0x3fff; !a1 = l >>. 14; !a0 = l &. 0x3fff
          !c2 = a0 * b2
          !c3 = c2 >>. 14 + a0 * b3 + a1 * b2
       in upper (c2 |. c3) (c3 >>. 14 + a1 * b3) (h >>. 14) (h &. 0x3fff) b3 b2
  | l == 0 = multiplySignificands h' l' h l
  | otherwise =
      let !a1 = l >>. 14; !a0 = l &. 0x3fff; !b1 = l' >>. 14; !b0 = l' &. 0x3fff
          !c0 = a0 * b0
          !c1 = c0 >>. 14 + a0 * b1 + a1 * b0
          !lost = c0 |. c1
          !a2 = h &. 0x3fff; !b2 = h' &. 0x3fff
          !c2 = c1 >>. 14 + a1 * b1 + a0 * b2 + a2 * b0
          !a3 = h >>. 14; !b3 = h' >>. 14
          !c3 = c2 >>. 14 + a0 * b3 + a3 * b0 + a1 * b2 + a2 * b1
       in upper (lost |. c2 |. c3) (c3 >>. 14 + a1 * b3 + a3 * b1) a3 a2 b3 b2
  where
    upper !lost !carry !a3 !a2 !b3 !b2 =
      let !c4 = carry + a2 * b2
          !c5 = c4 >>. 14 + a2 * b3 + a3 * b2
       in Significand (c5 >>. 14 + a3 * b3) ((c5 &. 0x3fff) <<. 14 |. c4 &. 0x3fff |. oneIf (lost &. 0x3fff /= 0))

-- | Long division, in digits of 14 bits. The dividend is made the lesser, so four digits give a whole significand.
divideUnpacked :: Unpacked -> Unpacked -> Unpacked
divideUnpacked a b = onBoth a b (\x y -> multiplySpecial x (inverse y)) $ \sign e h l e' h' l' ->
  let divide !power !high !low = case quotientHalf high low h' l' of
        Quotient upper high low -> case quotientHalf high low h' l' of
          Quotient lower high low -> rounded sign power upper (lower |. oneIf (high |. low /= 0))
   in if h < h' || h == h' && l < l' then divide (e - e' - 1) h l else divide (e - e') (h >>. 1) ((h &. 1) <<. 27 |. l >>. 1)
  where
    -- With a special number on the other side, only the sign of a finite one matters.
    inverse (Zero sign) = Infinite sign
    inverse (Infinite sign) = Zero sign
    inverse x = x

-- | Bits of a quotient, and the halves of the remainder.
data Quotient = Quotient !Atom !Atom !Atom

-- | The next 28 bits of the quotient of a remainder and a greater significand.
{-# NOINLINE quotientHalf #-}
quotientHalf :: Atom -> Atom -> Atom -> Atom -> Quotient
quotientHalf !high !low !h !l = digit 1 high low
  where
    -- A 1 ahead of the digits says when there are two. The guess is never too great, and the high half may wrap on the way.
    digit, settle :: Atom -> Atom -> Atom -> Quotient
    digit !q !high !low
      | q > halfMask = Quotient (q &. halfMask) high low
      | high |. low == 0 = digit (q <<. 14) 0 0
      | otherwise =
          let !guess = quotAtom (high <<. 3) (h >>. 11 + 1)
              !bottom = 0 - guess * (l &. 0x3fff)
              !middle = low &. 0x3fff - guess * (l >>. 14) + bottom >>. 14
           in settle (q <<. 14 + guess) (high <<. 14 + low >>. 14 - guess * h + middle >>. 14) ((middle &. 0x3fff) <<. 14 |. bottom &. 0x3fff)
    settle !q !high !low
      | high < h || high == h && low < l = digit q high low
      | otherwise = settle (q + 1) (high - h - oneIf (low < l)) ((low - l) &. halfMask)

-- | Each step doubles the bits of the root by one division, which may give 1 too many (Zimmermann, "Karatsuba square root", 1999).
sqrtUnpacked :: Unpacked -> Unpacked
sqrtUnpacked (Positive e h l) = if e &. 1 == 0 then quarter (h >>. 1) ((h &. 1) <<. 27 |. l >>. 1) else quarter h l
  where
    -- The top 14 bits are found by Newton's method, from above.
    quarter, whole :: Atom -> Atom -> Unpacked
    quarter !high !low = newton (high >>. 15 + 0x2000)
      where
        newton !s = let !next = (s + quotAtom high s) >>. 1 in if next < s then newton next else half s
        half s =
          let !part = (high - s * s) <<. 14 + low >>. 14
              !q = quotAtom part (s + s)
              !root = s <<. 14 + q
              !rest = (part - q * (s + s)) <<. 14 + low &. 0x3fff - q * q
           in if rest < 0 then whole (root - 1) (rest + root + root - 1) else whole root rest
    whole !root !rest
      | rest == 0 = done 0
      | rest == root + root = done halfMask
      | otherwise = case quotientHalf (rest >>. 1) ((rest &. 1) <<. 27) root 0 of
          -- Being 1 too many matters only at the point where rounding turns.
          Quotient q left _
            | q &. 7 == 4, Significand square _ <- multiplySignificands q 0 q 0, left + left <= square -> done (q - 1)
            | otherwise -> done (q |. 1)
      where
        done low = rounded 0 (e >>. 1) root low
sqrtUnpacked x@(Zero _) = x
sqrtUnpacked x = if signOf x == 0 then x else NotANumber
