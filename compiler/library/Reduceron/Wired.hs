{-# LANGUAGE NoImplicitPrelude #-}

-- | The compiler finds the names that syntax and derived instances stand for among this module's imports.
module Reduceron.Wired where

import Reduceron.Base
import Reduceron.Char
import Reduceron.Console
import Reduceron.Double
import Reduceron.Enum
import Reduceron.Float
import Reduceron.Foldable
import Reduceron.IO
import Reduceron.Int
import Reduceron.Integer
import Reduceron.Ix
import Reduceron.Monad
import Reduceron.Num
import Reduceron.Order
import Reduceron.Prim
import Reduceron.Ratio
import Reduceron.Read
import Reduceron.Show
import Reduceron.Tuple
import Reduceron.Wide
