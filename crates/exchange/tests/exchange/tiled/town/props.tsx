<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="4" tileheight="12" tilecount="1" columns="0" objectalignment="center">
 <tileoffset x="2" y="-1"/>
 <tile id="0">
  <properties>
   <property name="age" type="int" value="1"/>
   <property name="leaves" type="color" value="#ff00aa00"/>
   <property name="wood" value="pine"/>
  </properties>
  <image width="4" height="12" source="tree.png"/>
 </tile>
</tileset>
