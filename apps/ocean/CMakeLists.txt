ferry_add_demo(SHADERS
    noise/patterns.glsl noise/billows.glsl
    sky/air.glsl sky/panorama.glsl sky/lights.glsl sky/backdrop.glsl sky/rough_backdrop.glsl
    water/classic.glsl water/vertices.glsl water/raster.vert water/raster.frag water/raster.comp
    water/view.glsl ../downsample.glsl tone_map.glsl preview.glsl)
