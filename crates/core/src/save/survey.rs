//! Visits every number in plain data, so that one rule covers each place where an id or a figure is kept.

use serde::Serialize;
use serde::ser::{self, Serializer};

/// Where a number stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Directly inside a newtype of this name, as ids are.
    Id(&'static str),
    /// In this field of this struct or variant, perhaps inside an option, a tuple or a list.
    Field(&'static str, &'static str),
    /// It is the length of the list in this field.
    Length(&'static str, &'static str),
}

/// Whether no number in `value` is NaN, and `allows` holds for each.
pub fn all_numbers(value: &impl Serialize, allows: impl Fn(Place, f64) -> bool) -> bool {
    value.serialize(Survey { allows: &allows, place: Place::Field("", "") }).is_ok()
}

#[derive(Clone, Copy)]
struct Survey<'a> {
    allows: &'a dyn Fn(Place, f64) -> bool,
    place: Place,
}

/// It only ends the survey, so the simplest error that serde takes will do.
type Refusal = std::fmt::Error;
type Verdict<T = ()> = Result<T, Refusal>;

impl Survey<'_> {
    fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    fn judge(self, number: f64) -> Verdict {
        (!number.is_nan() && (self.allows)(self.place, number)).then_some(()).ok_or(std::fmt::Error)
    }
}

macro_rules! leaves {
    (judge: $($method:ident $kind:ty),*; pass: $($other:ident($($argument:ty),*)),*) => {
        $(fn $method(self, number: $kind) -> Verdict { self.judge(number as f64) })*
        $(fn $other(self, $(_: $argument),*) -> Verdict { Ok(()) })*
    };
}

impl Serializer for Survey<'_> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    leaves! {
        judge: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
            serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128,
            serialize_f32 f32, serialize_f64 f64;
        pass: serialize_bool(bool), serialize_char(char), serialize_str(&str), serialize_bytes(&[u8]),
            serialize_none(), serialize_unit(), serialize_unit_struct(&'static str),
            serialize_unit_variant(&'static str, u32, &'static str)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Verdict {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Verdict {
        value.serialize(self.at(Place::Id(name)))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Verdict {
        value.serialize(self.at(Place::Field(name, variant)))
    }

    fn serialize_seq(self, length: Option<usize>) -> Verdict<Self> {
        if let (Place::Field(owner, field), Some(length)) = (self.place, length) {
            self.at(Place::Length(owner, field)).judge(length as f64)?;
        }
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Verdict<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Verdict<Self> {
        Ok(self)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Verdict<Self> {
        Ok(self.at(Place::Field(name, "")))
    }

    fn serialize_tuple_struct(self, name: &'static str, length: usize) -> Verdict<Self> {
        self.serialize_struct(name, length)
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Verdict<Self> {
        Ok(self.at(Place::Field(name, variant)))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Verdict<Self> {
        self.serialize_struct(variant, length)
    }
}

macro_rules! compounds {
    ($($kind:ident: $($method:ident $(($key:ident))?),*;)*) => {$(
        impl ser::$kind for Survey<'_> {
            type Ok = ();
            type Error = Refusal;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Verdict {
                $(if let Place::Field(_, field) = &mut self.place { *field = $key })?
                value.serialize(*self)
            })*

            fn end(self) -> Verdict {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
    SerializeMap: serialize_key, serialize_value;
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::Place::{Field, Id, Length};
    use super::*;

    #[derive(Serialize)]
    struct UnitId(u16);

    #[derive(Serialize)]
    struct Unit {
        life: f32,
        foes: Vec<(Option<UnitId>, u8)>,
    }

    #[test]
    fn each_number_is_seen_with_its_place() {
        let (unit, seen) =
            (Unit { life: 0.5, foes: vec![(Some(UnitId(7)), 3)] }, RefCell::new(vec![]));
        assert!(all_numbers(&unit, |place, number| {
            seen.borrow_mut().push((place, number));
            true
        }));
        let expected = [
            (Field("Unit", "life"), 0.5),
            (Length("Unit", "foes"), 1.0),
            (Id("UnitId"), 7.0),
            (Field("Unit", "foes"), 3.0),
        ];
        assert_eq!(seen.take(), expected);
        assert!(!all_numbers(&unit, |place, _| place != Id("UnitId")));
        assert!(!all_numbers(&Unit { life: f32::NAN, ..unit }, |_, _| true));
    }
}
