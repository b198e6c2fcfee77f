-- | The search tree behind Map and Set. It is balanced by size (Adams, "Efficient sets: a balancing act", 1993),
-- with the ratios 3 and 2 that Hirai and Yamamoto proved sound ("Balancing weight-balanced trees", 2011).
--
-- Functions that change values take a function that gives a Maybe. That serves insertion and deletion alike,
-- and it lets the strict maps evaluate a value without a second copy of the algorithm.
module Reduceron.Balanced where

import Data.Foldable (Foldable (..))
import Reduceron.Monad (liftA2, (<|>))
import Reduceron.Monoid (Semigroup (..), stimesIdempotentMonoid)
import Reduceron.Prim (Atom)
import Reduceron.Show (showsApplied)
import Reduceron.Small (small)

-- One copy of each serves every map and set.
{-# NOINLINE balance, link, append #-}

data Map k a = Tip | Bin !Atom !k a !(Map k a) !(Map k a)

count :: Map k a -> Atom
count Tip = 0
count (Bin n _ _ _ _) = n

-- | For sides that are in balance.
bin :: k -> a -> Map k a -> Map k a -> Map k a
bin k x left right = Bin (count left + count right + 1) k x left right

outweighs :: Map k a -> Map k a -> Bool
outweighs heavy light = let !n = count light in count heavy > n + n + n + 2

-- | For sides that were in balance before one of them gained or lost an element.
balance :: k -> a -> Map k a -> Map k a -> Map k a
balance k x left right
  | outweighs right left, Bin _ rk rx inner outer <- right = case inner of
      Bin n ik ix a b | n > count outer + count outer -> bin ik ix (bin k x left a) (bin rk rx b outer)
      _ -> bin rk rx (bin k x left inner) outer
  | outweighs left right, Bin _ lk lx outer inner <- left = case inner of
      Bin n ik ix a b | n > count outer + count outer -> bin ik ix (bin lk lx outer a) (bin k x b right)
      _ -> bin lk lx outer (bin k x inner right)
  | otherwise = bin k x left right

-- | For sides of any size.
link :: k -> a -> Map k a -> Map k a -> Map k a
link k x left right
  | outweighs right left, Bin _ rk rx inner outer <- right = balance rk rx (link k x left inner) outer
  | outweighs left right, Bin _ lk lx outer inner <- left = balance lk lx outer (link k x inner right)
  | otherwise = bin k x left right

-- | Joins two trees, where every key of the first is less than every key of the second.
append :: Map k a -> Map k a -> Map k a
append left right = maybe left (\(k, x) -> link k x left (withoutLeast right)) (least right)

linkMaybe :: k -> Maybe a -> Map k a -> Map k a -> Map k a
linkMaybe k value left right = maybe (append left right) (\x -> link k x left right) value

least, greatest :: Map k a -> Maybe (k, a)
least Tip = Nothing
least (Bin _ k x Tip _) = Just (k, x)
least (Bin _ _ _ left _) = least left
greatest Tip = Nothing
greatest (Bin _ k x _ Tip) = Just (k, x)
greatest (Bin _ _ _ _ right) = greatest right

-- | For a test that the lesser keys fail, and for one that the greater keys fail.
firstWhere, lastWhere :: (k -> Bool) -> Map k a -> Maybe (k, a)
firstWhere _ Tip = Nothing
firstWhere p (Bin _ k x left right) = if p k then firstWhere p left <|> Just (k, x) else firstWhere p right
lastWhere _ Tip = Nothing
lastWhere p (Bin _ k x left right) = if p k then lastWhere p right <|> Just (k, x) else lastWhere p left

withoutLeast, withoutGreatest :: Map k a -> Map k a
withoutLeast Tip = Tip
withoutLeast (Bin _ _ _ Tip right) = right
withoutLeast (Bin _ k x left right) = balance k x (withoutLeast left) right
withoutGreatest Tip = Tip
withoutGreatest (Bin _ _ _ left Tip) = left
withoutGreatest (Bin _ k x left right) = balance k x left (withoutGreatest right)

-- | Changes the entry for a key, given what to do if there is none and if there is one.
change :: Ord k => Maybe a -> (k -> a -> Maybe (k, a)) -> k -> Map k a -> Map k a
change absent _ !key Tip = maybe Tip (\x -> Bin 1 key x Tip Tip) absent
change absent present key (Bin n k x left right) = case compare key k of
  LT -> balance k x (change absent present key left) right
  GT -> balance k x left (change absent present key right)
  EQ -> maybe (append left right) (\(newKey, new) -> Bin n newKey new left right) (present k x)

-- | The entries before a key, its own value, and the entries after it.
data Split k a = Split !(Map k a) (Maybe a) !(Map k a)

splitAround :: Ord k => k -> Map k a -> Split k a
splitAround _ Tip = Split Tip Nothing Tip
splitAround key (Bin _ k x left right) = case compare key k of
  LT -> case splitAround key left of Split before found after -> Split before found (link k x after right)
  GT -> case splitAround key right of Split before found after -> Split (link k x left before) found after
  EQ -> Split left (Just x) right

-- | Merges by splitting the second tree around the first one's root (Blelloch, Ferizovic and Sun, "Just join for parallel ordered sets", 2016).
-- The first function is for a key that both have, and the others are for the parts that only one has.
combine :: Ord k => (k -> a -> b -> Maybe c) -> (Map k a -> Map k c) -> (Map k b -> Map k c) -> Map k a -> Map k b -> Map k c
combine both onlyFirst onlySecond first second = go first second
  where
    go Tip b = onlySecond b
    go a Tip = onlyFirst a
    go (Bin _ k x left right) b = case splitAround k b of
      Split before found after ->
        linkMaybe k (maybe (fmap snd (least (onlyFirst (Bin 1 k x Tip Tip)))) (both k x) found) (go left before) (go right after)

-- | From entries whose keys rise.
fromRising :: [(k, a)] -> Map k a
fromRising entries = go [] entries
  where
    -- As in counting in binary, two trees of one size are joined. Each waits with the entry that follows it.
    go waiting [] = foldl' (\right (left, k, x) -> link k x left right) Tip waiting
    go waiting ((k, x) : rest) = carry waiting Tip k x rest
    carry ((left, k', x') : waiting) !right k x rest | count left == count right = carry waiting (bin k' x' left right) k x rest
    carry waiting !tree k x rest = go ((tree, k, x) : waiting) rest

foldEntries :: (k -> a -> b -> b) -> b -> Map k a -> b
foldEntries _ z Tip = z
foldEntries f z (Bin _ k x left right) = foldEntries f (f k x (foldEntries f z right)) left

entriesOf :: Map k a -> [(k, a)]
entriesOf m = foldEntries (\k x rest -> (k, x) : rest) [] m

mapEntries :: (k -> a -> b) -> Map k a -> Map k b
mapEntries _ Tip = Tip
mapEntries f (Bin n k x left right) = Bin n k (f k x) (mapEntries f left) (mapEntries f right)

traverseEntries :: Applicative f => (k -> a -> f b) -> Map k a -> f (Map k b)
traverseEntries _ Tip = pure Tip
traverseEntries f (Bin n k x left right) = liftA2 (\l y -> Bin n k y l) (traverseEntries f left) (f k x) <*> traverseEntries f right

evaluatedValue :: Maybe a -> Maybe a
evaluatedValue value = value >>= (Just $!)

evaluatedValues :: Map k a -> Map k a
evaluatedValues m = foldr seq m m

instance (Eq k, Eq a) => Eq (Map k a) where
  a == b = count a == count b && entriesOf a == entriesOf b

instance (Ord k, Ord a) => Ord (Map k a) where
  compare a b = compare (entriesOf a) (entriesOf b)

instance (Show k, Show a) => Show (Map k a) where
  showsPrec p m = showsApplied p "fromList" (entriesOf m)

instance Ord k => Semigroup (Map k a) where
  a <> b = combine (\_ x _ -> Just x) id id a b
  stimes = stimesIdempotentMonoid

instance Ord k => Monoid (Map k a) where
  mempty = Tip

instance Functor (Map k) where
  fmap f m = mapEntries (\_ x -> f x) m

instance Foldable (Map k) where
  foldr f z m = foldEntries (\_ x rest -> f x rest) z m
  length m = small (count m)
  null m = count m == 0

instance Traversable (Map k) where
  traverse f m = traverseEntries (\_ x -> f x) m
