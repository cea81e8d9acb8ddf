/** Common English words. Generator 1 draws from exactly this list, in this order. */
export const WORDS: readonly string[] = `
  house garden window door kitchen table chair floor roof wall room street town city village road bridge station market
  school church office shop farm field forest river lake ocean island mountain valley hill stone sand tree flower grass
  leaf root seed apple orange lemon bread butter cheese milk water coffee sugar salt dinner lunch soup rice honey
  horse sheep mouse rabbit bird fish tiger monkey kitten mother father sister brother child friend teacher doctor driver
  nurse king queen people family hand foot head heart shoulder finger tooth mouth hair face morning evening night noon
  week month year minute hour summer winter spring season weather rain snow wind storm cloud thunder light shadow fire
  moon star earth north south east west paper pencil book story picture music song dance game train ship boat wheel
  engine ticket money shirt shoe coat dress button pocket basket bottle mirror clock spoon knife plate blanket pillow
  walk run jump swim climb sleep dream laugh smile listen speak write read learn think know remember forget open close
  begin finish carry bring build break catch throw push pull wash cook drink grow help hold keep leave live look make
  meet move paint play return search sing sit start stop travel turn visit wait watch wish work happy quiet loud small
  large little short tall long high heavy soft hard warm cold fresh sweet bitter green yellow white black brown silver
  young old new early late quick slow strong gentle simple strange bright dark clean empty full rich thin round smooth
  often never always soon again together inside outside under over through between behind near with without the and
`
  .trim()
  .split(/\s+/);
