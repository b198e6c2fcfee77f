{-# LANGUAGE NoImplicitPrelude #-}

-- | What Int and Integer share. A value that fits 32 signed bits is always a bare atom. Any other is large: it is a
-- constructor, or else the sum or difference of two atoms that overflowed, which the machine marks by its kind.
module Reduceron.Small where

import Reduceron.Base
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim

infixl 7 *!, /!
infixl 6 +!, -!
infix 4 <!

-- | The slow paths, which take numbers of any form.
class (Ord a, Num a) => Small a where
  addLarge, subtractLarge, multiplyLarge :: a -> a -> a
  quotRemLarge :: a -> a -> (a, a)

  -- | Has the sign of the difference.
  compareLarge :: a -> a -> Atom

-- Each of these is the machine's own operation where that is exact, and elsewhere calls its last argument.
-- That function must give an answer whenever the machine's operation would, since it may be run early.

foreign import prim "whole +" addOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole -" subtractOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole *" multiplyOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole quot" quotOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole rem" remOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole div" divOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole mod" modOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole .&." andOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole .|." orOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole xor" xorOr :: a -> a -> (a -> a -> a) -> a
foreign import prim "whole shiftR" shiftRightOr :: a -> Atom -> (a -> Atom -> a) -> a
foreign import prim "whole ==" equalOr :: a -> a -> (a -> a -> Atom) -> Bool
foreign import prim "whole <" lessOr :: a -> a -> (a -> a -> Atom) -> Bool
foreign import prim "whole <=" atMostOr :: a -> a -> (a -> a -> Atom) -> Bool

-- | Converts to another type of whole number, in which an atom stands for the same value.
foreign import prim "whole payload" sameOr :: a -> (a -> b) -> b

foreign import prim "areIntegers" areAtoms :: a -> a -> Bool

-- | The low 32 bits of a number that is not a constructor. An overflow has the opposite sign to these.
foreign import prim "payload" payload :: a -> Atom

isLarge :: Small a => a -> Bool
isLarge n = not (areAtoms n n)

-- These go straight to the slow paths. They are smaller, and as quick where the numbers are large anyway.

(+!), (-!), (*!), (/!) :: Small a => a -> a -> a
a +! b = addLarge a b
a -! b = subtractLarge a b
a *! b = multiplyLarge a b
a /! b = quotLarge a b

(<!) :: Small a => a -> a -> Bool
a <! b = compareLarge a b < 0

small :: Small a => Atom -> a
small a = unsafeCoerce a

-- | Only for a number that is not large.
atom :: Small a => a -> Atom
atom n = unsafeCoerce n

compareSmall :: Small a => a -> a -> Ordering
compareSmall a b = if a < b then LT else if a == b then EQ else GT

{-# NOINLINE quotLarge, remLarge, divLarge, modLarge, divModLarge #-}

quotLarge, remLarge, divLarge, modLarge :: Small a => a -> a -> a
quotLarge a b = fst (quotRemLarge a b)
remLarge a b = snd (quotRemLarge a b)
divLarge a b = fst (divModLarge a b)
modLarge a b = snd (divModLarge a b)

-- Only a division by -1 can overflow.
quotRemSmall, divModSmall, divModLarge :: Small a => a -> a -> (a, a)
quotRemSmall a b = if areAtoms a b && atom b /= -1 then withRemainder quotAtom (atom a) (atom b) else quotRemLarge a b
divModSmall a b = if areAtoms a b && atom b /= -1 then withRemainder divAtom (atom a) (atom b) else divModLarge a b
divModLarge a b = case quotRemLarge a b of
  (q, r) -> if (if b < 0 then r > 0 else r < 0) then (q -! 1, r +! b) else (q, r)

-- | Pairs the quotient of two atoms with their remainder. Multiplying is quicker than dividing again.
withRemainder :: Small a => (Atom -> Atom -> Atom) -> Atom -> Atom -> (a, a)
withRemainder divide x y = let !q = divide x y; !r = x - q * y in (small q, small r)

-- | Sees quickly many of the products that fit an atom though one factor has more than 16 bits.
isProductSmall :: Small a => a -> a -> Bool
isProductSmall a b = areAtoms a b && atom a |. atom b >= 0 && if atom a < atom b then fits (atom a) (atom b) else fits (atom b) (atom a)
  where
    fits :: Atom -> Atom -> Bool
    fits lesser greater = lesser < 0x800 && greater < 0x100000 || lesser < 0x8000 && lesser * (greater >>. 16 + 1) < 0x8000

absSmall, signumSmall :: Small a => a -> a
absSmall n = if n < 0 then negate n else n
signumSmall n = if n < 0 then -1 else if n == 0 then 0 else 1
