{-# LANGUAGE NoImplicitPrelude #-}

-- | "Reduceron.Single" for a machine with a floating-point unit, where a Float is one atom.
module Reduceron.SingleUnit where

import Reduceron.Base
import Reduceron.Binary64
import Reduceron.Double
import Reduceron.Integer
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Small

{-# NOINLINE unpackFloat, exactFloat #-}

data Float

foreign import prim "+." addFloats :: Float -> Float -> Float
foreign import prim "-." subtractFloats :: Float -> Float -> Float
foreign import prim "*." multiplyFloats :: Float -> Float -> Float
foreign import prim "/." divideFloats :: Float -> Float -> Float
foreign import prim "==." equalFloats :: Float -> Float -> Bool
foreign import prim "<." lessFloat :: Float -> Float -> Bool
foreign import prim "<=." atMostFloat :: Float -> Float -> Bool
foreign import prim ">." greaterFloat :: Float -> Float -> Bool
foreign import prim ">=." atLeastFloat :: Float -> Float -> Bool
foreign import prim "fnegate" negateFloat :: Float -> Float
foreign import prim "fabs" absFloat :: Float -> Float
foreign import prim "sqrt" sqrtFloat :: Float -> Float
foreign import prim "toFloat" atomToFloat :: Atom -> Float
foreign import prim "truncate" floatToAtom :: Float -> Atom
foreign import prim "floatBits" floatBits :: Float -> Atom

instance Eq Float where
  a == b = equalFloats a b

instance Ord Float where
  compare a b = if a < b then LT else if a == b then EQ else GT
  a < b = lessFloat a b
  a <= b = atMostFloat a b
  a > b = greaterFloat a b
  a >= b = atLeastFloat a b

unpackFloat :: Float -> Unpacked
unpackFloat x = unpackSingleBits (floatBits x)

-- | Only for a number that is a Float exactly. Then no step of the scaling rounds.
exactFloat :: Unpacked -> Float
exactFloat x = if signOf x == 0 then magnitude else negateFloat magnitude
  where
    magnitude = case x of
      Zero _ -> atomToFloat 0
      Infinite _ -> divideFloats (atomToFloat 1) (atomToFloat 0)
      _ -> onFinite x (divideFloats (atomToFloat 0) (atomToFloat 0)) (\_ e high _ -> scaled (atomToFloat high) (e - 27))
    scaled :: Float -> Atom -> Float
    scaled !y e
      | e > 0 = let !step = min 30 e in scaled (multiplyFloats y (atomToFloat (1 <<. step))) (e - step)
      | e < 0 = let !step = min 30 (negate e) in scaled (divideFloats y (atomToFloat (1 <<. step))) (e + step)
      | otherwise = y

truncateFloat :: Float -> Integer
truncateFloat x = if absFloat x < atomToFloat 0x40000000 then small (floatToAtom x) else wholePart (unpackFloat x)
