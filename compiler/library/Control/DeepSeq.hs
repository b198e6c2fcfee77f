-- | Evaluating a value all the way down.
module Control.DeepSeq (NFData (..), deepseq, force, rwhnf, ($!!)) where

import Data.Array (Array)
import Data.Complex
import Data.Int
import Data.Map (Map, foldrWithKey)
import Data.Ratio
import Data.Set (Set)
import Data.Word

infixr 0 `deepseq`, $!!

class NFData a where
  rnf :: a -> ()
  rnf x = rwhnf x

rwhnf :: a -> ()
rwhnf x = x `seq` ()

deepseq :: NFData a => a -> b -> b
deepseq x y = rnf x `seq` y

force :: NFData a => a -> a
force x = x `deepseq` x

($!!) :: NFData a => (a -> b) -> a -> b
f $!! x = x `deepseq` f x

instance NFData ()
instance NFData Bool
instance NFData Char
instance NFData Ordering
instance NFData Int
instance NFData Int8
instance NFData Int16
instance NFData Int32
instance NFData Int64
instance NFData Integer
instance NFData Word
instance NFData Word8
instance NFData Word16
instance NFData Word32
instance NFData Word64
instance NFData Float
instance NFData Double
instance NFData (a -> b)

-- The fields of these two are strict.
instance NFData (Ratio a)
instance NFData (Complex a)

instance NFData a => NFData [a] where
  rnf [] = ()
  rnf (x : xs) = x `deepseq` rnf xs

instance NFData e => NFData (Array i e) where
  rnf a = foldr deepseq () a

instance (NFData k, NFData v) => NFData (Map k v) where
  rnf m = foldrWithKey (\k v rest -> k `deepseq` v `deepseq` rest) () m

instance NFData a => NFData (Set a) where
  rnf s = foldr deepseq () s

instance NFData a => NFData (Maybe a) where
  rnf m = maybe () rnf m

instance (NFData a, NFData b) => NFData (Either a b) where
  rnf e = either rnf rnf e

instance (NFData a, NFData b) => NFData (a, b) where
  rnf (a, b) = a `deepseq` rnf b

instance (NFData a, NFData b, NFData c) => NFData (a, b, c) where
  rnf (a, b, c) = a `deepseq` b `deepseq` rnf c

instance (NFData a, NFData b, NFData c, NFData d) => NFData (a, b, c, d) where
  rnf (a, b, c, d) = a `deepseq` b `deepseq` c `deepseq` rnf d
