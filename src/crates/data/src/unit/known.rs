//! The units that have names.

use super::notation::Notation;

/// Each step is a suffix and how many of the step before make one of it.
pub type Ladder = &'static [(&'static str, f64)];

const fn thousands<const N: usize>(
    names: [&'static str; N],
    base: f64,
) -> [(&'static str, f64); N] {
    let mut ladder = [("", base); N];
    let mut index = 0;
    while index < N {
        ladder[index].0 = names[index];
        index += 1;
    }
    ladder
}

pub const COUNT: Ladder = &thousands(["", "K", "M", "B", "T"], 1e3);
pub const SI: Ladder = &thousands(["", "k", "M", "G", "T", "P", "E", "Z", "Y"], 1e3);
pub const BINARY: Ladder = &thousands(["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"], 1024.0);
const TIME: Ladder = &[
    ("ns", 1.0),
    ("µs", 1e3),
    ("ms", 1e3),
    ("s", 1e3),
    ("min", 60.0),
    ("h", 60.0),
    ("d", 24.0),
    ("y", 365.0),
];
/// From seconds on, there are weeks too.
const LONG_TIME: Ladder = &[
    ("ns", 1.0),
    ("µs", 1e3),
    ("ms", 1e3),
    ("s", 1e3),
    ("min", 60.0),
    ("h", 60.0),
    ("d", 24.0),
    ("wk", 7.0),
    ("y", 365.0 / 7.0),
];
pub const FLAT: Ladder = &[("", 1.0)];

pub const FINE: Ladder =
    &thousands(["f", "p", "n", "µ", "m", "", "k", "M", "G", "T", "P", "E", "Z", "Y"], 1e3);
/// The step of [`FINE`] that has no prefix.
pub const UNPREFIXED: usize = 5;

/// A ladder, what follows its step, and the names of values that arrive in each step from the first.
const SCALED: &[(Ladder, &str, &str)] = &[
    (COUNT, "", "short"),
    (SI, "", "sishort"),
    (BINARY, "B", "bytes kbytes mbytes gbytes tbytes pbytes"),
    (SI, "B", "decbytes deckbytes decmbytes decgbytes dectbytes decpbytes"),
    (BINARY, "b", "bits"),
    (SI, "b", "decbits"),
    (BINARY, "B/s", "binBps KiBs MiBs GiBs TiBs PiBs"),
    (BINARY, "b/s", "binbps Kibits Mibits Gibits Tibits Pibits"),
    (SI, "B/s", "Bps KBs MBs GBs TBs PBs"),
    (SI, "b/s", "bps Kbits Mbits Gbits Tbits Pbits"),
    (TIME, "", "ns us ms"),
    (LONG_TIME, "", "- - - s m h d"),
    (TIME, "", "- µs"),
    (SI, "Hz", "hertz rotkhz rotmhz rotghz"),
    (SI, "Hz", "rothz"),
    (SI, "H/s", "Hs KHs MHs GHs THs PHs EHs"),
    (SI, "FLOPS", "flops - mflops gflops tflops pflops eflops zflops yflops"),
    (FINE, "W", "- - - - mwatt watt kwatt megwatt gwatt"),
    (FINE, "Wh", "- - - - - watth kwatth mwatth"),
    (FINE, "Wmin", "- - - - - - kwattm"),
    (FINE, "VA", "- - - - - voltamp kvoltamp"),
    (FINE, "Ah", "- - - - mamph amph kamph"),
    (FINE, "A", "- - - - mamp amp kamp"),
    (FINE, "V", "- - - - mvolt volt kvolt"),
    (FINE, "Ω", "- - - - mohm ohm kohm Mohm"),
    (FINE, "VAr", "- - - - - voltampreact kvoltampreact"),
    (FINE, "F", "ffarad pfarad nfarad µfarad - farad"),
    (FINE, "H", "- - - µhenry mhenry henry"),
    (FINE, "N", "- - - - - forceN forcekN"),
    (FINE, "Nm", "- - - - - forceNm forcekNm"),
    (FINE, "m", "- - - - lengthmm lengthm lengthkm"),
    (FINE, "g", "- - - - massmg massg masskg"),
    (FINE, "L", "- - - - mlitre litre"),
    (FINE, "bar", "- - - - pressurembar pressurebar pressurekbar"),
    (FINE, "Sv", "- - - radusv radmsv radsv"),
    (FINE, "Sv/h", "- - - radusvh radmsvh radsvh"),
];

/// A ladder, and units with a name for only its first step, as `name=suffix`.
const SUFFIXED: &[(Ladder, &str)] = &[
    (
        COUNT,
        "reqps= req/s,ops= ops/s,iops= io/s,pps= p/s,cps= c/s,rps= rd/s,wps= wr/s,eps= evt/s,\
         mps= msg/s,recps= rec/s,rowsps= rows/s,cpm= c/min,opm= ops/min,reqpm= req/min,\
         rpm= rd/min,wpm= wr/min,epm= evt/min,mpm= msg/min,recpm= rec/min,rowspm= rows/min",
    ),
    (
        FLAT,
        "none=,percent=%,percentunit=%,celsius=°C,fahrenheit=°F,kelvin=K,humidity=%H,\
         rotrpm=rpm,degree=°,radian=rad,pixel=px,lux=lx,conppb=ppb,conμgm3=µg/m³,\
         pressurehpa=hPa,pressurekpa=kPa,pressurehg=inHg,pressurepsi=psi,m3=m³,\
         velocityms=m/s,velocitykmh=km/h,velocitymph=mph,velocityknot=kn,lengthft=ft,lengthmi=mi,\
         flowlpm=L/min,flowcms=m³/s,flowcfm=cfm,areaM2=m²,flowgpm=gpm,flowcfs=cfs,\
         flowmlpm=mL/min,litreh=L/h,gallons=gal,dm3=dm³,Nm3=Nm³,lengthin=in,masslb=lb,masst=t,\
         areaF2=ft²,areaMI2=mi²,acres=ac,hectares=ha,accMS2=m/s²,accFS2=ft/s²,accG=g,\
         conngm3=ng/m³,conmgm3=mg/m³,congm3=g/m³,conmgdL=mg/dL,conmmolL=mmol/L,rotrads=rad/s,\
         rotdegs=°/s,farenheit=°F,lengthcm=cm,conngNm3=ng/Nm³,conμgNm3=µg/Nm³,conmgNm3=mg/Nm³,\
         congNm3=g/Nm³",
    ),
];

/// Units that take the prefixes of [`FINE`], and have a name only without one.
const METRIC: &str = "joule=J,ev=eV,candela=cd,lumens=lm,Wm2=W/m²,watthperkg=Wh/kg,pressurepa=Pa,\
    radbq=Bq,radci=Ci,radgy=Gy,radrad=rad,radrem=rem,radexpckg=C/kg,radr=R";

const CURRENCIES: &str = "USD=$,GBP=£,EUR=€,JPY=¥,RUB=₽,UAH=₴,BRL=R$,INR=₹,KRW=₩,BTC=฿,ZAR=R,IDR=Rp,\
    MYR=RM,PYG=₲,ILS=₪,TRY=₺,VND=₫,DKK=kr,ISK=kr,NOK=kr,SEK=kr";

const NOTATIONS: &[(Notation, &str)] = &[
    (Notation::Verbatim, "string"),
    (Notation::Words("False", "True"), "bool"),
    (Notation::Words("No", "Yes"), "bool_yes_no"),
    (Notation::Words("Off", "On"), "bool_on_off"),
    (Notation::Duration(1.0), "dtdurationms clockms"),
    (Notation::Duration(10.0), "timeticks"),
    (Notation::Duration(1e3), "dtdurations clocks"),
    (Notation::Clock, "dthms dtdhms"),
    (Notation::Date, "datetime"),
    (Notation::Age(0), "age"),
    (Notation::Grouped, "locale"),
    (Notation::Hex, "hex hex0x"),
    (Notation::Scientific, "sci"),
];

/// A ladder, the step that values arrive in, and what follows the step.
pub fn scale(is_named: &dyn Fn(&str) -> bool) -> Option<(Ladder, usize, &'static str)> {
    let scaled = SCALED.iter().find_map(|(ladder, suffix, names)| {
        Some((*ladder, names.split(' ').position(|name| name != "-" && is_named(name))?, *suffix))
    });
    let metric = || Some((FINE, UNPREFIXED, look_up(METRIC, is_named)?));
    scaled.or_else(metric).or_else(|| {
        SUFFIXED.iter().find_map(|(ladder, pairs)| Some((*ladder, 0, look_up(pairs, is_named)?)))
    })
}

/// The sign of `USD`, or else the text itself.
pub fn currency(code: &str) -> &str {
    look_up(CURRENCIES, &|known| known == code).unwrap_or(code)
}

pub fn notation(is_named: &dyn Fn(&str) -> bool) -> Option<Notation> {
    NOTATIONS
        .iter()
        .find(|(_, names)| names.split(' ').any(is_named))
        .map(|(notation, _)| *notation)
}

fn look_up(pairs: &'static str, is_named: &dyn Fn(&str) -> bool) -> Option<&'static str> {
    pairs
        .split(',')
        .filter_map(|pair| pair.split_once('='))
        .find(|pair| is_named(pair.0))
        .map(|pair| pair.1)
}
