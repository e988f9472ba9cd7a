//! Which pieces are on the board, wherever they stand.

/// The most pieces that a database can have.
pub const MAX_DATABASE_PIECES: u32 = 10;

/// The most that one side has in it.
pub const MAX_FORCE: u32 = 6;

/// Every count of pieces is below this.
const RADIX: u32 = MAX_DATABASE_PIECES + 1;

/// The squares on which a man can stand.
pub const MAN_SQUARES: u32 = 28;

/// Pascal's triangle, by the number chosen and then by the number to choose from.
static BINOMIALS: [[u32; 33]; RADIX as usize] = {
    let mut table = [[0; 33]; RADIX as usize];
    table[0] = [1; 33];
    let mut entry = 33;
    while entry < 33 * RADIX as usize {
        let (chosen, from) = (entry / 33, entry % 33);
        if from > 0 {
            table[chosen][from] = table[chosen][from - 1] + table[chosen - 1][from - 1];
        }
        entry += 1;
    }
    table
};

#[inline(always)]
pub const fn binomial(from: u32, chosen: u32) -> usize {
    BINOMIALS[chosen as usize][from as usize] as usize
}

/// How many kings and men one side has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, derive_more::Display)]
#[display("{kings}k{men}m")]
pub struct Force {
    pub kings: u32,
    pub men: u32,
}

impl Force {
    pub const fn pieces(self) -> u32 {
        self.kings + self.men
    }

    /// The number of ways to place these pieces on an empty board.
    #[inline(always)]
    pub const fn army_count(self) -> usize {
        binomial(MAN_SQUARES, self.men) * binomial(32 - self.men, self.kings)
    }
}

/// The forces of the side to move and of the side that waits, written `2k1m-1k2m`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, derive_more::Display)]
#[display("{mover}-{waiter}")]
pub struct Material {
    pub mover: Force,
    pub waiter: Force,
}

impl Material {
    /// The length of an array that is indexed by `slot`.
    pub const SLOTS: usize = RADIX.pow(4) as usize;

    /// Every material that the databases of `pieces` have, in the order of `slot`.
    pub fn up_to(pieces: u32) -> impl Iterator<Item = Self> {
        let forces = || (0..=MAX_FORCE).flat_map(|kings| (0..=MAX_FORCE - kings).map(move |men| Force { kings, men }));
        let materials = forces().flat_map(move |mover| forces().map(move |waiter| Self { mover, waiter }));
        materials.filter(move |material| material.is_endgame_of(pieces))
    }

    /// The smallest databases that have it, by their pieces. The large ones leave out what is lopsided and not needed.
    pub const fn set(self) -> Option<u32> {
        match (self.mover.pieces(), self.waiter.pieces()) {
            (0, _) | (_, 0) => None,
            _ if self.pieces() <= MAX_FORCE + 1 => Some(self.pieces()),
            (4, 4) => Some(8),
            (5, 3 | 4) | (3 | 4, 5) => Some(9),
            (5, 5) => Some(10),
            _ => None,
        }
    }

    pub const fn is_endgame_of(self, pieces: u32) -> bool {
        matches!(self.set(), Some(set) if set <= pieces)
    }

    /// The same forces with the other side to move.
    pub const fn passed(self) -> Self {
        Self { mover: self.waiter, waiter: self.mover }
    }

    /// Whether play can get from this material to `other`, or it is the same.
    pub fn leads_to(self, other: Self) -> bool {
        let becomes = |before: Force, after: Force| after.pieces() <= before.pieces() && after.men <= before.men;
        [other, other.passed()].iter().any(|it| becomes(self.mover, it.mover) && becomes(self.waiter, it.waiter))
    }

    pub const fn pieces(self) -> u32 {
        self.mover.pieces() + self.waiter.pieces()
    }

    /// The mover's force, then the waiter's.
    pub const fn forces(self) -> [Force; 2] {
        [self.mover, self.waiter]
    }

    /// The number of pairs of armies, those that share a square included.
    pub const fn index_count(self) -> u64 {
        self.mover.army_count() as u64 * self.waiter.army_count() as u64
    }

    /// A small number that no other material has.
    #[inline(always)]
    pub const fn slot(self) -> usize {
        (((self.mover.kings * RADIX + self.mover.men) * RADIX + self.waiter.kings) * RADIX + self.waiter.men) as usize
    }

    pub const fn from_slot(slot: usize) -> Self {
        const fn force(digits: u32) -> Force {
            Force { kings: digits / RADIX % RADIX, men: digits % RADIX }
        }
        Self { mover: force(slot as u32 / (RADIX * RADIX)), waiter: force(slot as u32) }
    }
}

/// At most one `T` for each material, found without hashing.
pub struct ByMaterial<T>(Vec<Option<Box<T>>>);

impl<T> Default for ByMaterial<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByMaterial<T> {
    #[inline(always)]
    pub fn get(&self, material: Material) -> Option<&T> {
        self.0.get(material.slot())?.as_deref()
    }

    pub fn get_mut(&mut self, material: Material) -> Option<&mut T> {
        self.0.get_mut(material.slot())?.as_deref_mut()
    }

    pub fn insert(&mut self, material: Material, item: T) {
        self.0.resize_with(Material::SLOTS, || None);
        self.0[material.slot()] = Some(Box::new(item));
    }
}
