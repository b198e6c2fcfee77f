-- Plays a day's orders against a warehouse's stock and its customers' accounts, which are maps.
import Data.List (foldl', sortOn)
import qualified Data.Map as Map
import qualified Data.Set as Set

data Event = Delivery Int Int | Order Int Int Int | Payment Int Int

data Books = Books
  { stock :: Map.Map Int Int
  , owed :: Map.Map Int Int
  , waiting :: Map.Map Int (Set.Set Int)
  }

price :: Int -> Int
price item = 5 + item * 7 `mod` 40

post :: Books -> Event -> Books
post books (Delivery item count) =
  books {stock = Map.insertWith (+) item count (stock books), waiting = Map.delete item (waiting books)}
post books (Payment customer amount) = books {owed = Map.update pay customer (owed books)}
  where
    pay debt = if debt > amount then Just (debt - amount) else Nothing
post books (Order customer item count)
  | Map.findWithDefault 0 item (stock books) >= count =
      books
        { stock = Map.adjust (subtract count) item (stock books)
        , owed = Map.insertWith (+) customer (count * price item) (owed books)
        }
  | otherwise = books {waiting = Map.insertWith Set.union item (Set.singleton customer) (waiting books)}

events :: [Int] -> [Event]
events (a : b : c : rest) = event : events rest
  where
    event = case a `mod` 7 of
      0 -> Delivery (b `mod` 60) (5 + c `mod` 12)
      1 -> Payment (b `mod` 150) (c `mod` 400)
      _ -> Order (b `mod` 150) (c `mod` 60) (1 + a `mod` 4)

main :: IO ()
main = do
  let randoms = iterate (\s -> (s * 3877 + 29573) `mod` 139967) 7
      books = foldl' post (Books Map.empty Map.empty Map.empty) (take 3000 (events randoms))
  putStrLn ("stock is worth " ++ show (sum [n * price item | (item, n) <- Map.toList (stock books)]))
  putStrLn ("largest debts: " ++ show (take 4 (sortOn (negate . snd) (Map.toList (owed books)))))
  putStrLn ("customers waiting: " ++ show (Set.size (Set.unions (Map.elems (waiting books)))))
