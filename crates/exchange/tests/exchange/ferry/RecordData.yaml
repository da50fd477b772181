ModKey: Ferry.esp
GameRelease: SkyrimSE
