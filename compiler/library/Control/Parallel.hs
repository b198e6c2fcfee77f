-- | Sparks, which other cores may evaluate.
module Control.Parallel (par, pseq) where

infixr 0 `par`, `pseq`

-- | Is its second argument, and offers its first to any core that has nothing to do.
foreign import prim "par" par :: a -> b -> b

-- | Evaluates its first argument, and only then its second.
foreign import prim "seq" pseq :: a -> b -> b
