//! The operators of arithmetic, comparisons and casts.

use crate::keyword::keyword_enum;

keyword_enum! {
    pub enum BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }
}

keyword_enum! {
    pub enum FloatOp {
        Add = "fadd",
        Sub = "fsub",
        Mul = "fmul",
        Div = "fdiv",
        Rem = "frem",
    }
}

keyword_enum! {
    pub enum IntPredicate {
        Eq = "eq",
        Ne = "ne",
        Ult = "ult",
        Ule = "ule",
        Ugt = "ugt",
        Uge = "uge",
        Slt = "slt",
        Sle = "sle",
        Sgt = "sgt",
        Sge = "sge",
    }
}

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// The one that holds exactly when this does not.
    pub fn negated(self) -> Self {
        use IntPredicate::*;
        self.partner_in(&[(Eq, Ne), (Ult, Uge), (Ule, Ugt), (Slt, Sge), (Sle, Sgt)])
    }

    /// The one that says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        self.partner_in(&[(Ult, Ugt), (Ule, Uge), (Slt, Sgt), (Sle, Sge)])
    }

    /// The same order, of unsigned numbers.
    pub fn unsigned(self) -> Self {
        use IntPredicate::*;
        if self.is_signed() {
            self.partner_in(&[(Slt, Ult), (Sle, Ule), (Sgt, Ugt), (Sge, Uge)])
        } else {
            self
        }
    }

    fn partner_in(self, pairs: &[(Self, Self)]) -> Self {
        pairs
            .iter()
            .flat_map(|&(a, b)| [(a, b), (b, a)])
            .find(|pair| pair.0 == self)
            .map_or(self, |pair| pair.1)
    }
}

keyword_enum! {
    pub enum FloatPredicate {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
}

keyword_enum! {
    pub enum CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        Bitcast = "bitcast",
        AddrSpaceCast = "addrspacecast",
    }
}
