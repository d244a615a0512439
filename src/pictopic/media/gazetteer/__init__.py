"""Coordinates to city, region and country, offline, from GeoNames' list of towns."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

_TOWNS = Path(__file__).with_name("towns.npz")
_CITY_KM = 25
_REGION_KM = 100
_COUNTRY_KM = 300
_LARGE_CITY = 1000  # hundreds of people
_KM_PER_STEP = 1.112  # positions are in hundredths of a degree
_KM_PER_ROOT_OF_HUNDREDS = 0.06  # a city of a million people reaches 6 km from its centre


class Place(NamedTuple):
    city: str = ""
    region: str = ""
    country: str = ""


def place_at(latitude: float, longitude: float) -> Place:
    """Far from any town, the finer parts stay empty."""
    position = round(100 * latitude), round(100 * longitude)
    return _place_at(*position) if any(position) else Place()  # 0, 0: a receiver without a fix


@cache
def countries() -> dict[str, str]:
    """Each with its continent."""
    with np.load(_TOWNS) as stored:
        return dict(line.split("\t") for line in stored["countries"].tobytes().decode().split("\n"))


def well_known_places() -> set[str]:
    """The names of countries, regions and large cities."""
    towns = _towns()
    cities = (towns["names"][town] for town in np.flatnonzero(towns["hundreds"] >= _LARGE_CITY))
    return {*cities, *(name for area in towns["areas"] for name in area.split("\t"))}


@cache
def _towns() -> dict[str, Any]:
    """From south to north."""
    with np.load(_TOWNS) as stored:
        towns = dict(stored)
    return towns | {key: towns[key].tobytes().decode().split("\n") for key in ("names", "areas")}


@lru_cache(1 << 14)
def _place_at(latitude: int, longitude: int) -> Place:
    towns, reach = _towns(), round(_COUNTRY_KM / _KM_PER_STEP)
    start, end = towns["latitudes"].searchsorted([latitude - reach, latitude + reach])
    north = towns["latitudes"][start:end] - np.float32(latitude)
    east = np.abs(towns["longitudes"][start:end] - np.float32(longitude))
    east = np.minimum(east, 36000 - east) * np.float32(np.cos(np.radians(latitude / 100)))
    km = _KM_PER_STEP * np.sqrt(north * north + east * east)
    if km.min(initial=np.inf) > _COUNTRY_KM:
        return Place()
    town = nearest = km.argmin()
    areas, hundreds = towns["area_of_town"][start:end], towns["hundreds"][start:end]
    # The list also holds the districts of cities, whose centres are nearer than the city's own.
    around = (areas == areas[nearest]) & (km <= _KM_PER_ROOT_OF_HUNDREDS * np.sqrt(hundreds))
    if around.any():
        town = (hundreds * around).argmax()
    region, country = towns["areas"][areas[nearest]].split("\t")
    return Place(
        towns["names"][start + town] if km[nearest] <= _CITY_KM else "",
        region if km[nearest] <= _REGION_KM else "",
        country,
    )
