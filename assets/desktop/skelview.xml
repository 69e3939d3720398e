<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bvh">
    <comment>BVH motion capture</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.bvh"/>
  </mime-type>
  <mime-type type="application/x-urdf">
    <comment>Robot description</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.urdf"/>
    <glob pattern="*.xacro"/>
  </mime-type>
</mime-info>
