#!/bin/sh
# Made clip.mp4, with Debian 12's ffmpeg 5.1: five seconds in which a sun crosses the sky, so that
# a frame tells its time. A key frame each second and an index at the front make it seekable.
ffmpeg -y -f lavfi -i "color=s=640x360:r=24:d=5,format=gbrp" -vf "geq=\
r='if(gt(Y,290+14*sin(X/70+T*1.3)),40,if(gt(Y,255+18*sin(X/95-T)),58,lerp(120+Y*0.48,255,clip(38-hypot(X-90-T*92,Y-215+130*sin(T*PI/5)),0,1))))':\
g='if(gt(Y,290+14*sin(X/70+T*1.3)),60,if(gt(Y,255+18*sin(X/95-T)),85,lerp(150+Y*0.15,240,clip(38-hypot(X-90-T*92,Y-215+130*sin(T*PI/5)),0,1))))':\
b='if(gt(Y,290+14*sin(X/70+T*1.3)),92,if(gt(Y,255+18*sin(X/95-T)),120,lerp(205-Y*0.25,205,clip(38-hypot(X-90-T*92,Y-215+130*sin(T*PI/5)),0,1))))'" \
  -c:v libx264 -profile:v baseline -pix_fmt yuv420p -crf 27 -g 24 -movflags +faststart \
  -fflags +bitexact "$(dirname "$0")/clip.mp4"
