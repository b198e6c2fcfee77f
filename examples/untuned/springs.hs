-- A chain of masses on springs, hanging from a hook, integrated by the Runge-Kutta method.

data Mass = Mass {position :: Double, velocity :: Double}

type System = [Mass]

stiffness, damping, gravity :: Double
stiffness = 40
damping = 0.15
gravity = 9.81

derivative :: System -> System
derivative masses = zipWith3 change (0 : xs) masses (map Just (tail xs) ++ [Nothing])
  where
    xs = map position masses
    change above (Mass x v) below =
      Mass v (gravity - damping * v - stiffness * (x - above) + maybe 0 (\b -> stiffness * (b - x)) below)

advance :: Double -> System -> System -> System
advance h = zipWith (\(Mass x v) (Mass dx dv) -> Mass (x + h * dx) (v + h * dv))

step :: Double -> System -> System
step h s = foldl (\t (w, k) -> advance (h * w / 6) t k) s [(1, k1), (2, k2), (2, k3), (1, k4)]
  where
    k1 = derivative s
    k2 = derivative (advance (h / 2) s k1)
    k3 = derivative (advance (h / 2) s k2)
    k4 = derivative (advance h s k3)

kinetic :: System -> Double
kinetic masses = sum [v * v / 2 | Mass _ v <- masses]

simulate :: Int -> System -> IO ()
simulate n s
  | n > 400 = return ()
  | otherwise = do
      let energy = kinetic s
      if energy >= 0 && n `mod` 50 == 0
        then putStrLn (unwords (map show [n, thousandths (position (last s)), thousandths energy]))
        else return ()
      simulate (n + 1) (step 0.01 s)
  where
    thousandths x = round (1000 * x) :: Int

main :: IO ()
main = simulate 0 (replicate 6 (Mass 0 0))
