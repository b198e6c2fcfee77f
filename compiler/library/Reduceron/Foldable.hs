{-# LANGUAGE NoImplicitPrelude #-}

-- | Foldable and Traversable. Each fold is written once, for lists, and other structures reach it through 'toList'.
module Reduceron.Foldable where

import Reduceron.Base
import Reduceron.Int
import Reduceron.List
import Reduceron.Monad
import Reduceron.Monoid
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Small

infix 4 `elem`, `notElem`

class Foldable t where
  foldMap, foldMap' :: Monoid m => (a -> m) -> t a -> m
  fold :: Monoid m => t m -> m
  foldr, foldr' :: (a -> b -> b) -> b -> t a -> b
  foldl, foldl' :: (b -> a -> b) -> b -> t a -> b
  foldr1, foldl1 :: (a -> a -> a) -> t a -> a
  toList :: t a -> [a]
  null :: t a -> Bool
  length :: t a -> Int
  elem :: Eq a => a -> t a -> Bool
  maximum, minimum :: Ord a => t a -> a
  sum, product :: Num a => t a -> a
  foldMap f t = foldr (\x rest -> mappend (f x) rest) mempty t
  foldMap' f t = foldl' (\acc x -> acc <> f x) mempty t
  fold t = foldMap id t
  foldr f z t = appEndo (foldMap (\x -> Endo (f x)) t) z
  foldr' f z t = foldl' (flip f) z (reverse (toList t))
  foldl f z t = foldl f z (toList t)
  foldl' f z t = foldl' f z (toList t)
  foldr1 f t = foldr1 f (toList t)
  foldl1 f t = foldl1 f (toList t)
  toList t = foldr (:) [] t
  null t = null (toList t)
  length t = length (toList t)
  elem x t = elem x (toList t)
  maximum t = maximum (toList t)
  minimum t = minimum (toList t)
  sum t = foldl' (+) 0 t
  product t = foldl' (*) 1 t

class (Functor t, Foldable t) => Traversable t where
  traverse :: Applicative f => (a -> f b) -> t a -> f (t b)
  sequenceA :: Applicative f => t (f a) -> f (t a)
  mapM :: Monad m => (a -> m b) -> t a -> m (t b)
  sequence :: Monad m => t (m a) -> m (t a)
  traverse f t = sequenceA (fmap f t)
  sequenceA t = traverse id t
  mapM f t = traverse f t
  sequence t = sequenceA t

newtype Endo a = Endo {appEndo :: a -> a}

instance Semigroup (Endo a) where
  Endo f <> Endo g = Endo (f . g)
  stimes = stimesMonoid

instance Monoid (Endo a) where
  mempty = Endo id

instance Foldable [] where
  foldr _ z [] = z
  foldr f z (x : xs) = f x (foldr f z xs)
  foldl _ acc [] = acc
  foldl f acc (x : xs) = foldl f (f acc x) xs
  foldl' _ !acc [] = acc
  foldl' f !acc (x : xs) = foldl' f (f acc x) xs
  foldr1 _ [] = error "Prelude.foldr1: empty list"
  foldr1 _ [x] = x
  foldr1 f (x : xs) = f x (foldr1 f xs)
  foldl1 _ [] = error "Prelude.foldl1: empty list"
  foldl1 f (x : xs) = foldl f x xs
  toList xs = xs
  null [] = True
  null (_ : _) = False
  length xs = small (countOnto 0 xs)
  elem _ [] = False
  elem x (y : ys) = x == y || elem x ys
  maximum [] = error "Prelude.maximum: empty list"
  maximum (x : xs) = foldl' max x xs
  minimum [] = error "Prelude.minimum: empty list"
  minimum (x : xs) = foldl' min x xs

countOnto :: Atom -> [a] -> Atom
countOnto !count [] = count
countOnto !count (_ : xs) = countOnto (count + 1) xs

instance Traversable [] where
  traverse _ [] = pure []
  traverse f (x : xs) = liftA2 (:) (f x) (traverse f xs)

instance Foldable Maybe where
  foldr f z m = maybe z (\x -> f x z) m

instance Traversable Maybe where
  traverse f m = maybe (pure Nothing) (fmap Just . f) m

instance Foldable (Either e) where
  foldr f z e = either (const z) (\x -> f x z) e

instance Traversable (Either e) where
  traverse f e = either (pure . Left) (fmap Right . f) e

instance Foldable ((,) w) where
  foldr f z (_, x) = f x z

instance Traversable ((,) w) where
  traverse f (w, x) = fmap ((,) w) (f x)

concat :: Foldable t => t [a] -> [a]
concat t = go (toList t)
  where
    go [] = []
    go (xs : xss) = xs ++ go xss

concatMap :: Foldable t => (a -> [b]) -> t a -> [b]
concatMap f t = go (toList t)
  where
    go [] = []
    go (x : xs) = f x ++ go xs

and, or :: Foldable t => t Bool -> Bool
and t = all id t
or t = any id t

all, any :: Foldable t => (a -> Bool) -> t a -> Bool
all p t = go (toList t)
  where
    go [] = True
    go (x : xs) = p x && go xs
any p t = go (toList t)
  where
    go [] = False
    go (x : xs) = p x || go xs

notElem :: (Foldable t, Eq a) => a -> t a -> Bool
notElem x t = not (elem x t)

mapM_ :: (Foldable t, Monad m) => (a -> m b) -> t a -> m ()
mapM_ f t = mapList_ f (toList t)

mapList_ :: Monad m => (a -> m b) -> [a] -> m ()
mapList_ _ [] = return ()
mapList_ f (x : xs) = f x >> mapList_ f xs

sequence_ :: (Foldable t, Monad m) => t (m a) -> m ()
sequence_ t = mapM_ id t
