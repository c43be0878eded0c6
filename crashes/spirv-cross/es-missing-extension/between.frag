#version 310 es
precision mediump float;
precision highp int;

layout(location = 0) in highp float _7;

void main()
{
    highp float _12 = interpolateAtSample(_7, 0);
}

