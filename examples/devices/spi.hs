-- Asks an SPI flash memory for its JEDEC identity, and prints the three bytes.
-- It drives the pins itself, in SPI's mode 0. On the iCEBreaker they suit a Pmod in PMOD 1A.

import Control.Monad (foldM)
import Data.Bits (testBit)
import Reduceron.Board

select, dataOut, dataIn, clock :: Int
select = 0
dataOut = 1
dataIn = 2
clock = 3

-- | In microseconds.
halfPeriod :: Int
halfPeriod = 50

-- | Sends a byte while it receives one, highest bit first. Both sides sample as the clock rises.
exchange :: Int -> IO Int
exchange byte = foldM step 0 [7, 6, 5, 4, 3, 2, 1, 0]
  where
    step received place = do
      setPin dataOut (testBit byte place)
      delay halfPeriod
      setPin clock True
      isHigh <- getPin dataIn
      delay halfPeriod
      setPin clock False
      return $! 2 * received + fromEnum isHigh

-- | One command. The chip is selected while its pin is low.
transaction :: [Int] -> IO [Int]
transaction bytes = do
  setPin select False
  answers <- mapM exchange bytes
  setPin select True
  return answers

main :: IO ()
main = do
  -- The level comes before the direction, so that the chip is not selected by accident.
  setPin select True
  mapM_ (`setDirection` True) [select, dataOut, clock]
  answers <- transaction [0x9f, 0, 0, 0]
  print (drop 1 answers)
