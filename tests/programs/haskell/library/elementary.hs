import Support.Check
import Support.Floating

-- The C library's hyperbolic functions are not always the nearest Double, so they are compared as Floats.
main :: IO ()
main = do
  let specials = [0, -0, 1, -1, 1e-300, 1 / 0, -1 / 0, 0 / 0] :: [Double]
      xs = specials ++ [0.5, pi, pi / 2, 709.7, -745, 1e22] ++ take 12 (randomFloats (-6) 5)
  sequence_ [check name (map (exact . f) xs) | (name, f) <- [("exp", exp), ("log", log), ("sin", sin), ("cos", cos), ("tan", tan), ("asin", asin), ("acos", acos), ("atan", atan)]]
  sequence_ [check name (map (exact . single . f) xs) | (name, f) <- [("sinh", sinh), ("cosh", cosh), ("tanh", tanh), ("asinh", asinh), ("acosh", acosh), ("atanh", atanh)]]
  check "**" [exact (x ** y) | (x, y) <- pairs (specials ++ [3, -0.5]) ++ neighbours (drop 8 xs) ++ [(10, 15), (2, -1074), (1.0000001, 1e9)]]
  check "whole powers" [exact (x ** y) | (x, y) <- zip (drop 8 xs) [3 ..]]
  check "atan2" [exact (atan2 y x) | (y, x) <- pairs [0, -0, 1, -2, 1 / 0 :: Double]]
  where
    single :: Double -> Float
    single x = if isNaN x then 0 / 0 else if isInfinite x then realToFrac (signum x) / 0 else if x == 0 then 0 else realToFrac x
