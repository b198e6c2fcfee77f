-- | Evaluation strategies, which say how much of a value to evaluate, and what of that to spark
-- (Marlow et al., "Seq no more: better strategies for parallel Haskell", 2010).
module Control.Parallel.Strategies
  ( Eval, runEval, Strategy, using, withStrategy, dot, NFData
  , r0, rseq, rdeepseq, rpar, rparWith, parEval
  , evalTraversable, parTraversable
  , evalList, parList, evalListN, parListN, evalListSplitAt, parListSplitAt, parListChunk, parMap
  , evalBuffer, parBuffer
  , evalTuple2, parTuple2, evalTuple3, parTuple3
  , ($|), ($||)
  ) where

import Control.DeepSeq
import Control.Parallel

infixl 0 `using`
infixr 9 `dot`

-- | Taking one apart does its evaluation, and leaves the value inside alone.
data Eval a = Done a

runEval :: Eval a -> a
runEval (Done x) = x

instance Functor Eval where
  fmap f (Done x) = Done (f x)

instance Applicative Eval where
  pure x = Done x
  Done f <*> later = fmap f later

instance Monad Eval where
  Done x >>= next = next x

type Strategy a = a -> Eval a

using :: a -> Strategy a -> a
x `using` strategy = runEval (strategy x)

withStrategy :: Strategy a -> a -> a
withStrategy strategy x = x `using` strategy

dot :: Strategy a -> Strategy a -> Strategy a
dot second first x = second (x `using` first)

r0 :: Strategy a
r0 x = Done x

rseq :: Strategy a
rseq x = x `pseq` Done x

rdeepseq :: NFData a => Strategy a
rdeepseq x = rnf x `pseq` Done x

rpar :: Strategy a
rpar x = x `par` Done x

rparWith :: Strategy a -> Strategy a
rparWith strategy x = parEval (strategy x)

-- | The result refers to the spark, which would otherwise be collected.
parEval :: Eval a -> Eval a
parEval work = work `par` Done (runEval work)

evalTraversable :: Traversable t => Strategy a -> Strategy (t a)
evalTraversable strategy xs = traverse strategy xs

parTraversable :: Traversable t => Strategy a -> Strategy (t a)
parTraversable strategy xs = evalTraversable (rparWith strategy) xs

evalList :: Strategy a -> Strategy [a]
evalList _ [] = Done []
evalList strategy (x : xs) = strategy x >>= \y -> fmap (y :) (evalList strategy xs)

parList :: Strategy a -> Strategy [a]
parList strategy xs = evalList (rparWith strategy) xs

evalListSplitAt :: Int -> Strategy [a] -> Strategy [a] -> Strategy [a]
evalListSplitAt n front back xs = fmap (uncurry (++)) (evalTuple2 front back (splitAt n xs))

parListSplitAt :: Int -> Strategy [a] -> Strategy [a] -> Strategy [a]
parListSplitAt n front back xs = evalListSplitAt n (rparWith front) (rparWith back) xs

evalListN :: Int -> Strategy a -> Strategy [a]
evalListN n strategy xs = evalListSplitAt n (evalList strategy) r0 xs

parListN :: Int -> Strategy a -> Strategy [a]
parListN n strategy xs = evalListN n (rparWith strategy) xs

parListChunk :: Int -> Strategy a -> Strategy [a]
parListChunk n strategy xs
  | n <= 1 = parList strategy xs
  | otherwise = fmap concat (parList (evalList strategy) (chunks xs))
  where
    chunks [] = []
    chunks ys = take n ys : chunks (drop n ys)

parMap :: Strategy b -> (a -> b) -> [a] -> [b]
parMap strategy f xs = map f xs `using` parList strategy

-- | Runs the strategy `n` elements ahead of whatever consumes the list.
evalBuffer :: Int -> Strategy a -> Strategy [a]
evalBuffer n strategy xs = Done (buffered pseq n (map strategy xs))

parBuffer :: Int -> Strategy a -> Strategy [a]
parBuffer n strategy xs = Done (buffered par n (map strategy xs))

buffered :: (Eval a -> [a] -> [a]) -> Int -> [Eval a] -> [a]
buffered start n works = lead n works
  where
    lead k (work : ahead) | k > 0 = work `start` lead (k - 1) ahead
    lead _ ahead = follow works ahead
    follow (first : rest) (work : ahead) = work `start` (runEval first : follow rest ahead)
    follow rest _ = map runEval rest

evalTuple2 :: Strategy a -> Strategy b -> Strategy (a, b)
evalTuple2 first second (a, b) = (,) <$> first a <*> second b

parTuple2 :: Strategy a -> Strategy b -> Strategy (a, b)
parTuple2 first second pair = evalTuple2 (rparWith first) (rparWith second) pair

evalTuple3 :: Strategy a -> Strategy b -> Strategy c -> Strategy (a, b, c)
evalTuple3 first second third (a, b, c) = (,,) <$> first a <*> second b <*> third c

parTuple3 :: Strategy a -> Strategy b -> Strategy c -> Strategy (a, b, c)
parTuple3 first second third triple = evalTuple3 (rparWith first) (rparWith second) (rparWith third) triple

($|) :: (a -> b) -> Strategy a -> a -> b
(f $| strategy) x = runEval (fmap f (strategy x))

($||) :: (a -> b) -> Strategy a -> a -> b
(f $|| strategy) x = runEval (fmap f (rparWith strategy x))
