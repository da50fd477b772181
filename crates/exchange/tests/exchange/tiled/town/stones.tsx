<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="stones" tilewidth="8" tileheight="8" spacing="1" margin="1" tilecount="2" columns="2">
 <image source="stones.png" width="19" height="10"/>
 <tile id="1">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="8" height="8"/>
  </objectgroup>
 </tile>
</tileset>
