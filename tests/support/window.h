// Shell commands that drive a demo's window with real key and mouse events.
#pragma once

// Follows a command that ends with "&". It gives that program's window the keyboard, and defines
//     await_title TEXT    which waits until the title holds the text
//     snap N              which presses S and waits for picture N
//     settle              which waits until the events so far have had some frames to act
//     point X Y, click X Y, drag X Y TO_X TO_Y
//
// Pausing shows in the title, which makes it a way to wait for frames.
#define DRIVE_WINDOW                                                                               \
    "await 'window=$(xdotool search --onlyvisible --pid $!)';"                                     \
    "xdotool windowfocus --sync $window;"                                                          \
    "title() { xdotool getwindowname $window; };"                                                  \
    "await_title() { await \"title | grep -q '$1'\"; };"                                           \
    "snap() { xdotool key s; await test -e \"*-00$1.png\"; };"                                     \
    "flip() { was=$(title | grep -c paused); xdotool key space;"                                   \
    "         await '[ $(title | grep -c paused) != $was ]'; };"                                   \
    "settle() { flip; flip; };"                                                                    \
    "point() { xdotool mousemove --window $window $1 $2; settle; };"                               \
    "drag() { point $1 $2; xdotool mousedown 1; settle; point $3 $4; xdotool mouseup 1; settle; "  \
    "};"                                                                                           \
    "click() { drag $1 $2 $1 $2; };"

#define QUIT "xdotool key Escape; wait $!"
