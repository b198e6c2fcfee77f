-- | The devices of a board: its LEDs, its buttons, the bytes of its serial port, its timer and its pins.
module Reduceron.Board
  ( setLeds, getLeds, getButtons,
    putByte, getByte, inputWaiting,
    getTime, delay, delayUntil,
    getPins, setPins, setDirections, getPin, setPin, setDirection,
  )
where

import Reduceron.Console (serialPort)
import Reduceron.IO (loadFrom, storeTo)
import Reduceron.Int (lowWord)
import Reduceron.Prim (Atom, xorAtom, (&.), (<<.), (|.))
import Reduceron.Small (small)

ledsPort, buttonsPort, inputWaitingPort, timerPort, levelsPort, outputsPort, directionsPort :: Atom
ledsPort = 1
buttonsPort = 2
inputWaitingPort = 0xffffff08
timerPort = 0xffffff09
levelsPort = 0xffffff0a
outputsPort = 0xffffff0b
directionsPort = 0xffffff0c

-- | One bit for each LED, from the lowest.
setLeds :: Int -> IO ()
setLeds bits = storeTo ledsPort (lowWord bits)

-- | The low byte of the last 'setLeds'.
getLeds :: IO Int
getLeds = fmap small (loadFrom ledsPort)

-- | One bit for each button, set while it is pressed.
getButtons :: IO Int
getButtons = fmap small (loadFrom buttonsPort)

-- | Sends the low byte.
putByte :: Int -> IO ()
putByte byte = storeTo serialPort (lowWord byte)

-- | Waits for a byte. Unlike 'getChar' it does not ask whether the input has ended, which on a board needs `load`.
getByte :: IO Int
getByte = fmap small (loadFrom serialPort)

-- | Whether a byte has come, which 'getByte' will give at once.
inputWaiting :: IO Bool
inputWaiting = fmap (== 1) (loadFrom inputWaitingPort)

-- | The microseconds since the program started, as a signed 32-bit number that wraps round.
getTime :: IO Int
getTime = fmap small (loadFrom timerPort)

-- | Waits for at least this many microseconds.
delay :: Int -> IO ()
delay n
  | n <= 0 = return ()
  | n > longest = delay longest >> delay (n - longest)
  | otherwise = loadFrom timerPort >>= \now -> delayPast (now + lowWord n)
  where
    longest = 0x7fffffff

-- | Waits until 'getTime' reaches a time, which must be within 35 minutes of now. Only its low 32 bits count.
delayUntil :: Int -> IO ()
delayUntil time = delayPast (lowWord time - 1)

delayPast :: Atom -> IO ()
delayPast !time = loadFrom timerPort >>= \now -> if time - now < 0 then return () else delayPast time

-- | One bit for each pin, set while it is high. A pin that nothing drives is pulled high.
getPins :: IO Int
getPins = fmap small (loadFrom levelsPort)

-- | One bit for each pin: its level while it is an output.
setPins :: Int -> IO ()
setPins bits = storeTo outputsPort (lowWord bits)

-- | One bit for each pin, set to make it an output.
setDirections :: Int -> IO ()
setDirections bits = storeTo directionsPort (lowWord bits)

getPin :: Int -> IO Bool
getPin n = fmap (\bits -> bits &. pinBit n /= 0) (loadFrom levelsPort)

setPin, setDirection :: Int -> Bool -> IO ()
setPin = setBitAt outputsPort
setDirection = setBitAt directionsPort

setBitAt :: Atom -> Int -> Bool -> IO ()
setBitAt port n isSet = loadFrom port >>= \bits -> storeTo port (if isSet then bits |. bit else (bits |. bit) `xorAtom` bit)
  where
    bit = pinBit n

pinBit :: Int -> Atom
pinBit n = if n < 0 || n > 7 then 0 else 1 <<. lowWord n
