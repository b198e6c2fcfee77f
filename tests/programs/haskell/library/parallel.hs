import Control.DeepSeq
import Control.Parallel
import Control.Parallel.Strategies
import Data.Array
import qualified Data.Map as Map
import qualified Data.Set as Set

fib :: Int -> Int
fib n
  | n < 2 = n
  | n < 10 = a + b
  | otherwise = a `par` b `pseq` a + b
  where
    a = fib (n - 1)
    b = fib (n - 2)

collatz :: Int -> [Int]
collatz n = takeWhile (/= 1) (iterate (\x -> if even x then x `div` 2 else 3 * x + 1) n)

both :: Int -> Int -> (Int, Int)
both m n = runEval $ do
  a <- rpar (fib m)
  b <- rpar (fib n)
  _ <- rseq a
  return (a, b)

main :: IO ()
main = do
  print (fib 16, both 12 13)
  print (parMap rseq fib [8 .. 14])
  print (map collatz [1 .. 6] `using` parList rdeepseq)
  print (sum (map (length . collatz) [1 .. 60] `using` parListChunk 7 rseq))
  print (take 8 (map fib [5 ..] `using` parBuffer 3 rseq))
  print (take 4 (map fib [5 ..] `using` evalBuffer 2 rseq))
  print (take 5 (withStrategy (parListN 3 rseq) (map fib [1 ..])))
  print (Map.toList (fmap fib (Map.fromList (zip "abc" [9 ..])) `using` parTraversable rseq))
  print ((fib 11, collatz 6) `using` parTuple2 rseq rdeepseq)
  print ((negate $|| rseq) (fib 12), (length $| evalList r0) "abc", force (Just [fib 7]))
  print (force (listArray (0, 1 :: Int) [fib 5, fib 6], Map.singleton 'k' [fib 7], Set.singleton (fib 8)))
  -- What is sparked but never needed does not matter.
  print (undefined `par` 'x', length ([undefined, 1 `div` 0 :: Int] `using` parList rseq))
  print (fst ((1 :: Int, undefined :: Int) `using` evalTuple2 rseq r0), length ([undefined :: Int] `using` evalList r0))
