"""The catalogues of Lightroom Classic, digiKam, darktable and Apple Photos. Only ever read."""
