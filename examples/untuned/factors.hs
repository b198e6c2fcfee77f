-- Factorises numbers near powers of ten, by the Miller-Rabin test and Pollard's rho method.
import Data.List (intercalate, sort)

powerMod :: Integer -> Integer -> Integer -> Integer
powerMod _ 0 _ = 1
powerMod b e m
  | even e = half
  | otherwise = b * half `mod` m
  where
    half = powerMod (b * b `mod` m) (e `div` 2) m

smallPrimes :: [Integer]
smallPrimes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]

isPrime :: Integer -> Bool
isPrime n = n `elem` smallPrimes || all passes smallPrimes
  where
    (twos, d) = until (odd . snd) (\(s, k) -> (s + 1, k `div` 2)) (0, n - 1)
    passes a = x == 1 || (n - 1) `elem` take twos (iterate (\y -> y * y `mod` n) x)
      where
        x = powerMod a d n

rho :: Integer -> Integer -> Integer
rho n c = go (f 2) (f (f 2))
  where
    f x = (x * x + c) `mod` n
    go slow fast = case gcd (slow - fast) n of
      1 -> go (f slow) (f (f fast))
      d | d == n -> rho n (c + 1)
        | otherwise -> d

factors :: Integer -> [Integer]
factors 1 = []
factors n = case [p | p <- smallPrimes, n `mod` p == 0] of
  p : _ -> p : factors (n `div` p)
  [] | isPrime n -> [n]
     | otherwise -> let d = rho n 1 in factors d ++ factors (n `div` d)

main :: IO ()
main = mapM_ report [10 ^ e + k | e <- [4, 8, 12, 15], k <- [1, 3, 7, 9]]
  where
    report n = putStrLn (show n ++ " = " ++ intercalate " * " (map show (sort (factors n))))
