<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="2" tileheight="2" spacing="1" margin="1" tilecount="2" columns="2">
 <image source="ground.png" width="7" height="4"/>
 <tile id="1" type="actor">
  <properties>
   <property name="character" value="Stable Hand"/>
  </properties>
 </tile>
</tileset>
