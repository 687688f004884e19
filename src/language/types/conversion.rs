//! Static checks of type conversions: which can succeed, judging by the types alone.

use super::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// An explicit cast: `(int)x`.
    Cast,
    /// The implicit conversion in an assignment, argument or `return`. It allows the same as a
    /// cast.
    Implied,
    /// `x as int`, which allows more than a cast: it also converts to and from strings, and between
    /// collection types.
    As,
}

impl Conversion {
    /// Whether at least some values of type `from` can be converted to `to`.
    pub fn is_possible(self, from: &Type, to: &Type) -> bool {
        let is_bytes = |ty: &Type| ty.element() == Some(&Type::Byte);
        match (&from.stored(), to) {
            (Type::Any, _) | (_, Type::Boolean) => true,
            _ if from.is_subtype_of(to) => true,
            _ if to.is_numeric() => from.is_numeric() || *from == Type::String,
            (Type::TemporalFamily(family), Type::Temporal(kind)) => kind.is_in(*family),
            (Type::Map, Type::Instance(_)) | (Type::List, Type::Array(_)) => true,
            (Type::Array(from), Type::Array(to)) => self.is_possible(from, to),
            (Type::String, Type::Array(_)) => is_bytes(to),
            (Type::Array(element), Type::List) if !element.is_primitive() => true,
            (_, Type::String) => self == Self::As || is_bytes(from),
            (Type::String | Type::Map | Type::Array(_), Type::List)
            | (Type::List | Type::Instance(_), Type::Map) => self == Self::As,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_as_makes_text_of_a_number() {
        assert!(Conversion::As.is_possible(&Type::Int, &Type::String));
        assert!(!Conversion::Cast.is_possible(&Type::Int, &Type::String));
    }

    #[test]
    fn arrays_convert_as_their_elements_do() {
        let ints = Type::array_of(Type::Int);
        assert!(Conversion::Cast.is_possible(&ints, &Type::array_of(Type::Double)));
        assert!(!Conversion::Cast.is_possible(&ints, &Type::array_of(Type::Map)));
    }
}
