//! One definition gives a type its Rust form, its JSON form and its TypeScript declaration.

/// A struct that is a JSON object. It starts with the traits to implement, `Decode`, `Encode` or both.
///
/// `field as "key"` renames a field, and the key `""` lays a record's fields beside the others.
/// `= "Type"` gives the TypeScript of a field that the Rust takes as any JSON.
macro_rules! record {
    ($(#[doc = $doc:literal])* $(#[derive $derived:tt])? impl $first:ident $(+ $second:ident)? for struct $name:ident $fields:tt) => {
        $crate::json::record!(@struct [$($doc)*] [$($derived)?] $name $fields);
        $crate::json::record!(@$first $name $fields);
        $($crate::json::record!(@$second $name $fields);)?
    };
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
    (@struct [$($doc:literal)*] [$($derived:tt)?] $name:ident {
        $($(#[doc = $about:literal])* $vis:vis $field:ident $(as $key:literal)?: $type:ty $(= $ts:literal)?,)*
    }) => {
        $(#[doc = $doc])*
        $(#[derive $derived])?
        pub struct $name { $($(#[doc = $about])* $vis $field: $type,)* }

        #[cfg(test)]
        impl $crate::json::typescript::Declared for $name {
            fn declare(all: &mut $crate::json::typescript::Declarations) -> String {
                let fields = [$((
                    $crate::json::record!(@key $field $($key)?),
                    &[$($about),*][..],
                    all.field::<$type>(&[$($ts)?]),
                )),*];
                all.record(stringify!($name), &[$($doc),*], &fields)
            }
        }
    };
    (@Encode $name:ident { $($(#[$meta:meta])* $vis:vis $field:ident $(as $key:literal)?: $type:ty $(= $ts:literal)?,)* }) => {
        impl $crate::json::Encode for $name {
            fn encode(self) -> $crate::json::Json {
                let mut fields = $crate::json::Fields::default();
                $(fields.put($crate::json::record!(@key $field $($key)?), self.$field.encode());)*
                fields.into_json()
            }
        }
    };
    (@Decode $name:ident { $($(#[$meta:meta])* $vis:vis $field:ident $(as $key:literal)?: $type:ty $(= $ts:literal)?,)* }) => {
        impl $crate::json::Decode for $name {
            fn decode(json: $crate::json::Json) -> Result<$name, String> {
                let mut fields = $crate::json::Fields::of(json)?;
                let record = $name { $($field: fields.take($crate::json::record!(@key $field $($key)?))?,)* };
                fields.finish().map(|()| record)
            }
        }
    };
}

/// An enum that is one of a few JSON strings.
macro_rules! keywords {
    ($(#[$meta:meta])* enum $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $crate::json::Encode for $name {
            fn encode(self) -> $crate::json::Json {
                [$($word),*][self as usize].encode()
            }
        }

        impl $crate::json::Decode for $name {
            fn decode(json: $crate::json::Json) -> Result<$name, String> {
                match json.as_str() {
                    $(Some($word) => Ok($name::$variant),)*
                    _ => Err(concat!("expected one of" $(, " ", $word)*).into()),
                }
            }
        }

        #[cfg(test)]
        impl $crate::json::typescript::Declared for $name {
            fn declare(all: &mut $crate::json::typescript::Declarations) -> String {
                all.alias(stringify!($name), &[$(stringify!($word)),*].join(" | "))
            }
        }
    };
}

pub(crate) use {keywords, record};
