{-# LANGUAGE NoImplicitPrelude #-}
{-# LANGUAGE GeneralizedNewtypeDeriving #-}

-- | Float's arithmetic on a machine with no unit for it. The compiler puts "Reduceron.SingleUnit" in its place on others.
--
-- A Float is a Double that is rounded again after each operation. With more than twice the precision,
-- that gives what one rounding would (Figueroa, "When is double rounding innocuous?", 1995).
module Reduceron.Single where

import Reduceron.Binary64
import Reduceron.Double
import Reduceron.Float
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Wide

newtype Float = Float Double deriving (Eq, Ord)

unpackFloat :: Float -> Unpacked
unpackFloat (Float x) = unpack x

-- | Only for a number that is a Float exactly.
exactFloat :: Unpacked -> Float
exactFloat x = Float (pack x)

addFloats, subtractFloats, multiplyFloats, divideFloats :: Float -> Float -> Float
addFloats (Float a) (Float b) = narrow (a + b)
subtractFloats (Float a) (Float b) = narrow (a - b)
multiplyFloats (Float a) (Float b) = narrow (a * b)
divideFloats (Float a) (Float b) = narrow (a / b)

negateFloat, absFloat, sqrtFloat :: Float -> Float
negateFloat (Float x) = Float (negate x)
absFloat (Float x) = Float (abs x)
sqrtFloat (Float x) = narrow (sqrt x)

atomToFloat :: Atom -> Float
atomToFloat a = exactFloat (roundInt roundedSingle (unsafeCoerce a))

truncateFloat :: Float -> Integer
truncateFloat x = wholePart (unpackFloat x)
