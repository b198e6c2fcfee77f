{-# LANGUAGE DeriveTraversable #-}

import Control.Applicative
import Control.Arrow
import Control.Monad
import Data.Bifoldable
import Data.Bitraversable
import Data.Bool
import Data.Either
import Data.Foldable
import Data.Function
import Data.Functor
import Data.Functor.Identity
import qualified Data.List.NonEmpty as NonEmpty
import qualified Data.Map as Map
import Data.Maybe
import Data.Monoid
import Data.Ord
import qualified Data.Semigroup as Semigroup
import Data.Traversable
import Data.Tuple
import Support.Check

data Tree a = Leaf | Node (Tree a) a (Tree a) deriving (Show, Functor, Foldable, Traversable)

main :: IO ()
main = do
  let lists = take 15 (chunks 5 29 (randomsBelow 9 30))
      tree = foldr (\x t -> if even x then Node t x Leaf else Node Leaf x t) Leaf
      half x = if even x then Just (x `div` 2) else Nothing
  check "folds" [[foldr (-) 0 t, foldl (-) 0 t, foldr' (-) 0 t, sum t, product t, length t, fromEnum (elem 3 t)] ++ toList t | t <- map tree lists]
  check "monoids" [(foldMap Sum xs, foldMap (Any . even) xs, foldMap (First . half) xs, foldMap (Last . half) xs, getDual (foldMap (Dual . show) xs), appEndo (foldMap (Endo . (-)) xs) 0) | xs <- lists]
  check "semigroups" [(foldMap (Just . Semigroup.Max) xs, Semigroup.stimes (3 :: Int) xs, map NonEmpty.head (NonEmpty.group xs)) | xs <- lists]
  check "stimes" [(Semigroup.stimes n ((Sum n, Product n, Any True), (Just "a", First (half n), Dual "ab"), (LT, (), Map.singleton n n)), appEndo (Semigroup.stimes n (Endo succ)) n, Semigroup.stimes n show n) | n <- [0 .. 3 :: Int]]
  check "traversals" [(traverse half t, mapAccumR (\s x -> (s + x, s)) 0 t) | t <- map tree lists]
  check "Maybe" [[asum (map half xs), msum (map half xs), foldM (\a x -> half (a + x)) 0 xs, foldrM (\x a -> half (a + x)) 0 xs, mfilter odd (listToMaybe xs)] | xs <- lists]
  check "lists" [filterM (const [True, False]) xs ++ replicateM 2 xs ++ [liftA2 (-) xs xs, xs <* "ab", "ab" *> xs, mapMaybe half xs, getZipList (liftA2 (-) (ZipList xs) (pure 1))] | xs <- lists]
  check "Either" [partitionEithers [bool (Left x) (Right x) (even x) | x <- xs] | xs <- lists]
  check "pairs" [(biList p, bisum p, bifoldl (-) (*) 1 p, biall even odd p, bitraverse half Just p, bifoldMap show show (Left a `asTypeOf` Right b)) | p@(a, b) <- neighbours (concat lists)]
  print ((succ &&& pred >>> first succ >>> swap) 'b', (succ +++ not) (Left 'a'), on compare Down 'a' 'b', 'a' & Identity, Down 'a', Const 'a' $> (), ("a", succ) <*> ("b", 'c'))
  print (fix (\go n -> if n == 0 then 1 else n * go (n - 1)) (5 :: Int), join (,) 'a', (half >=> half) 12, optional (half 1), (1 :: Int, 'a', (), "b", LT, True, [()]) < (1, 'a', (), "b", LT, True, []))
